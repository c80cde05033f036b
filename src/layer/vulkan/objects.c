/* Finds an instance or a device from any of its dispatchable handles.
 *
 * The loader starts each such object with a pointer to its owner's dispatch table, which serves as
 * the key. Handles are never wrapped, so the commands that the layer does not know need no care.
 */
#include "layer/vulkan/objects.h"

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static vulkan_object *newest;

static const void *key_of(const void *handle)
{
    return *(const void *const *)handle;
}

void gll_vulkan_remember(vulkan_object *object, const void *handle)
{
    pthread_rwlock_wrlock(&lock);
    *object = (vulkan_object){newest, key_of(handle)};
    newest = object;
    pthread_rwlock_unlock(&lock);
}

void gll_vulkan_forget(vulkan_object *object)
{
    pthread_rwlock_wrlock(&lock);
    vulkan_object **link = &newest;
    while (*link != object)
        link = &(*link)->older;
    *link = object->older;
    pthread_rwlock_unlock(&lock);
}

void *gll_vulkan_owner(const void *handle)
{
    pthread_rwlock_rdlock(&lock);
    vulkan_object *object = newest;
    while (object && object->key != key_of(handle))
        object = object->older;
    pthread_rwlock_unlock(&lock);
    return object;
}
