// Files, jobs and other programs.
#include "support/support.h"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace support
{

std::string read_file(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes)
{
    if (!(std::ofstream(path, std::ios::binary) << bytes))
        throw std::runtime_error("cannot write " + path);
}

std::string source_path(const std::string &relative)
{
    return GLL_SOURCE_FOLDER "/" + relative;
}

std::string build_path(const std::string &relative)
{
    return GLL_BUILD_FOLDER "/" + relative;
}

std::string shared_path(const std::string &relative)
{
    return source_path("../shared/" + relative);
}

std::vector<std::string> list_files(const std::string &folder, const std::string &suffix)
{
    std::vector<std::string> paths;
    std::error_code absent;
    for (const auto &entry : fs::recursive_directory_iterator(folder, absent)) {
        std::string path = entry.path();
        if (entry.is_regular_file() && path.size() >= suffix.size() &&
            path.compare(path.size() - suffix.size(), suffix.size(), suffix) == 0)
            paths.push_back(path);
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "glsl-lower-XXXXXX")
{
    if (!mkdtemp(path_.data()))
        throw std::runtime_error("cannot make a temporary folder");
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::operator/(const std::string &name) const
{
    return path_ + "/" + name;
}

Finished run(const std::vector<std::string> &command, const std::string &input)
{
    TemporaryFolder folder;
    const std::string in = folder / "in", out = folder / "out", err = folder / "err";
    write_file(in, input);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
    std::vector<char *> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(),
                   [](const std::string &word) { return const_cast<char *>(word.c_str()); });

    pid_t child;
    int failure =
        posix_spawnp(&child, command.at(0).c_str(), &files, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        return {127, "", ""};
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
            read_file(err)};
}

gll_error no_error()
{
    gll_error error{};
    error.size = sizeof error;
    return error;
}

gll_options options(const char *passes, const char *target, uint32_t flags)
{
    gll_options options{};
    options.size = sizeof options;
    options.passes = passes;
    options.target = target;
    options.flags = flags;
    return options;
}

void check(gll_status status, const gll_error &error)
{
    if (status != GLL_OK)
        throw std::runtime_error(std::to_string(error.line) + ":" + std::to_string(error.column) +
                                 ": " + error.message);
}

bool append_to_string(void *string, const void *bytes, size_t size)
{
    static_cast<std::string *>(string)->append(static_cast<const char *>(bytes), size);
    return true;
}

gll_error try_in_job(gll_job *job, const std::function<void(gll_job *)> &work)
{
    using Work = std::function<void(gll_job *)>;
    gll_error error = no_error();
    gll_job_run(
        job, [](gll_job *running, void *context) { (*static_cast<Work *>(context))(running); },
        const_cast<Work *>(&work), &error);
    return error;
}

void in_job(const std::function<void(gll_job *)> &work)
{
    std::unique_ptr<gll_job, void (*)(gll_job *)> job(gll_job_create(0), gll_job_destroy);
    gll_error error = try_in_job(job.get(), work);
    check(error.status, error);
}

Shader read_shader(const std::string &bytes)
{
    gll_options wanted = options();
    gll_error error = no_error();
    gll_shader *shader = nullptr;
    check(gll_shader_read(bytes.data(), bytes.size(), &wanted, &shader, &error), error);
    return {shader, gll_shader_free};
}

void lower(const Shader &shader, const char *passes, uint32_t flags)
{
    gll_options wanted = options(passes, nullptr, flags);
    gll_error error = no_error();
    check(gll_shader_lower(shader.get(), &wanted, &error), error);
}

std::string print(const Shader &shader)
{
    std::string text;
    gll_error error = no_error();
    check(gll_shader_write(shader.get(), nullptr, GLL_FORMAT_IR, append_to_string, &text, &error),
          error);
    return text;
}

} // namespace support
