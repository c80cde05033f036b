/* Squares some numbers on an AMD GPU, through the HSA runtime. It has never run on one.
 *
 *     glsl-lower --target=gfx906 --emit=hsaco square.comp -o square.hsaco
 *     cc launch.c -lhsa-runtime64 -o launch && ./launch square.hsaco
 */
#include <fcntl.h>
#include <hsa/hsa.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIZE = 64, COUNT = 256 };

/* The kernel's argument, with a descriptor for each of the shader's slots. */
typedef struct launch_table {
    uint32_t group_counts[3];
    uint32_t unused[5];
    uint32_t slots[1][4];
} launch_table;

static void check(hsa_status_t status)
{
    const char *message = "the HSA runtime failed";
    if (status == HSA_STATUS_SUCCESS || status == HSA_STATUS_INFO_BREAK)
        return;
    hsa_status_string(status, &message);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static hsa_status_t find_gpu(hsa_agent_t agent, void *found)
{
    hsa_device_type_t type;
    check(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    if (type != HSA_DEVICE_TYPE_GPU)
        return HSA_STATUS_SUCCESS;
    *(hsa_agent_t *)found = agent;
    return HSA_STATUS_INFO_BREAK;
}

/* Memory for arguments is seen by both the host and the GPU, so it serves for the buffer too. */
static hsa_status_t find_memory(hsa_region_t region, void *found)
{
    hsa_region_segment_t segment;
    uint32_t flags = 0;
    check(hsa_region_get_info(region, HSA_REGION_INFO_SEGMENT, &segment));
    if (segment == HSA_REGION_SEGMENT_GLOBAL)
        check(hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags));
    if (!(flags & HSA_REGION_GLOBAL_FLAG_KERNARG))
        return HSA_STATUS_SUCCESS;
    *(hsa_region_t *)found = region;
    return HSA_STATUS_INFO_BREAK;
}

/* Gives the packet its kernel, and the shared and scratch memory that the kernel needs. */
static void load(hsa_agent_t gpu, int file, hsa_kernel_dispatch_packet_t *packet)
{
    hsa_profile_t profile;
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    hsa_executable_symbol_t kernel;
    check(hsa_agent_get_info(gpu, HSA_AGENT_INFO_PROFILE, &profile));
    check(hsa_code_object_reader_create_from_file(file, &reader));
    check(hsa_executable_create_alt(profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                    &executable));
    check(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    check(hsa_executable_freeze(executable, NULL));
    check(hsa_executable_get_symbol_by_name(executable, "gll_main.kd", &gpu, &kernel));
    check(hsa_executable_symbol_get_info(kernel, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                         &packet->kernel_object));
    check(hsa_executable_symbol_get_info(
        kernel, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &packet->group_segment_size));
    check(hsa_executable_symbol_get_info(kernel,
                                         HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                         &packet->private_segment_size));
}

static void describe(uint32_t descriptor[4], const void *buffer, uint32_t bytes)
{
    uint64_t address = (uintptr_t)buffer;
    descriptor[0] = (uint32_t)address;
    descriptor[1] = (uint32_t)(address >> 32) & 0xffff; /* and a stride of 0 */
    descriptor[2] = bytes;
    descriptor[3] = 0x27fac; /* x, y, z and w as 32-bit floats */
}

/* The GPU may take a packet as soon as its header is valid, so that is written last. */
static void run(hsa_agent_t gpu, hsa_kernel_dispatch_packet_t packet)
{
    enum {
        HEADER = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE
    };
    uint32_t size;
    hsa_queue_t *queue;
    check(hsa_agent_get_info(gpu, HSA_AGENT_INFO_QUEUE_MIN_SIZE, &size));
    check(hsa_queue_create(gpu, size, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, UINT32_MAX, UINT32_MAX,
                           &queue));
    check(hsa_signal_create(1, 0, NULL, &packet.completion_signal));

    uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    hsa_kernel_dispatch_packet_t *place =
        (hsa_kernel_dispatch_packet_t *)queue->base_address + index % queue->size;
    packet.header = HSA_PACKET_TYPE_INVALID << HSA_PACKET_HEADER_TYPE;
    *place = packet;
    __atomic_store_n(&place->header, HEADER, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
    while (hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_EQ, 0,
                                     UINT64_MAX, HSA_WAIT_STATE_BLOCKED))
        continue;
}

int main(int count, char **arguments)
{
    int file = count == 2 ? open(arguments[1], O_RDONLY) : -1;
    if (file < 0) {
        fputs("usage: launch square.hsaco\n", stderr);
        return 2;
    }
    hsa_agent_t gpu = {0};
    hsa_region_t memory = {0};
    check(hsa_init());
    check(hsa_iterate_agents(find_gpu, &gpu));
    check(hsa_agent_iterate_regions(gpu, find_memory, &memory));

    uint32_t *numbers;
    launch_table *table;
    check(hsa_memory_allocate(memory, COUNT * sizeof *numbers, (void **)&numbers));
    check(hsa_memory_allocate(memory, sizeof *table, (void **)&table));
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i;
    *table = (launch_table){.group_counts = {COUNT / GROUP_SIZE, 1, 1}};
    describe(table->slots[0], numbers, COUNT * sizeof *numbers);

    hsa_kernel_dispatch_packet_t packet = {
        .setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
        .workgroup_size_x = GROUP_SIZE,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = COUNT,
        .grid_size_y = 1,
        .grid_size_z = 1,
        .kernarg_address = table,
    };
    load(gpu, file, &packet);
    run(gpu, packet);
    printf("%d squared is %u\n", COUNT - 1, numbers[COUNT - 1]);
    check(hsa_shut_down());
    return 0;
}
