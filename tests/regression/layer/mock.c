/* Stands for a GL library whose vendor is NAME. */
typedef const char *get_string_fn(unsigned name);

get_string_fn glGetString;
get_string_fn *eglGetProcAddress(const char *name);

const char *glGetString(unsigned name)
{
    (void)name;
    return NAME;
}

/* The dynamic linker fills this address in, so under the layer it is the layer's. */
get_string_fn *eglGetProcAddress(const char *name)
{
    (void)name;
    return glGetString;
}
