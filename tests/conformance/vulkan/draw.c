/* Scenarios that draw cells from 64-bit attributes, varyings and uniforms. Each writes the bytes of
 * its pictures to standard output, in hexadecimal. */
#include "host.h"

#include <stdio.h>

enum { CELLS = 4, SIDE = 32, VERTICES = 6 * CELLS * CELLS };

typedef struct vertex {
    double corner[2], one, three[3], four[4];
    uint64_t whole;
} vertex;

/* A float could not tell the cells apart, so far are they from zero. */
static const struct {
    double origin[2], unused[2], weights[3], zoom;
} given = {{1e9 + 2, 1e9 + 2}, {0}, {1.0 / 3, 1.0 / 7, 1.0 / 11}, 0.5};

static const VkVertexInputAttributeDescription wide_attributes[] = {
    {0, 0, VK_FORMAT_R64G64_SFLOAT, offsetof(vertex, corner)},
    {1, 0, VK_FORMAT_R64_SFLOAT, offsetof(vertex, one)},
    {2, 0, VK_FORMAT_R64G64B64_SFLOAT, offsetof(vertex, three)},
    {4, 0, VK_FORMAT_R64G64B64A64_SFLOAT, offsetof(vertex, four)},
    {6, 0, VK_FORMAT_R64_UINT, offsetof(vertex, whole)}};

static const VkVertexInputAttributeDescription word_attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(vertex, corner)},
    {1, 0, VK_FORMAT_R32G32_UINT, offsetof(vertex, one)},
    {2, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(vertex, three)},
    {3, 0, VK_FORMAT_R32G32_UINT, offsetof(vertex, three[2])},
    {4, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(vertex, four)},
    {5, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(vertex, four[2])},
    {6, 0, VK_FORMAT_R32G32_UINT, offsetof(vertex, whole)}};

typedef enum way { PLAINLY, FROM_WORDS, WITH_LIBRARIES, WITH_DYNAMIC_INPUT } way;

static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
static const VkRect2D area = {.extent = {SIDE, SIDE}};

/* Where Vulkan ignores a pointer, it leads nowhere. */
#define IGNORED ((const void *)8) /* NOLINT(performance-no-int-to-ptr) */

static buffer create_vertices(const gpu *g)
{
    vertex all[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        int cell = i / 6, corner = i % 3 + i / 3 % 2;
        int x = cell % CELLS + corner % 2, y = cell / CELLS + corner / 2;
        double seed = 1.0 / (cell + 3);
        all[i] = (vertex){{1e9 + x, 1e9 + y},
                          seed,
                          {seed + 1, seed + 2, seed + 3},
                          {seed / 5, seed / 7, seed / 9, seed / 11},
                          0x9e3779b97f4a7c15 * (cell + 1)};
    }
    return create_buffer(g, all, sizeof all);
}

static VkRenderPass create_pass(const gpu *g)
{
    VkAttachmentDescription attachment = {.format = format,
                                          .samples = 1,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    VkSubpassDependency then_copy = {0,
                                     VK_SUBPASS_EXTERNAL,
                                     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                     VK_PIPELINE_STAGE_TRANSFER_BIT,
                                     VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                     VK_ACCESS_TRANSFER_READ_BIT};
    VkRenderPassCreateInfo info =
        INFO(RENDER_PASS_CREATE_INFO, .attachmentCount = 1, .pAttachments = &attachment,
             .subpassCount = 1, .pSubpasses = &subpass, .dependencyCount = 1,
             .pDependencies = &then_copy);
    VkRenderPass pass;
    CHECK(vkCreateRenderPass(g->device, &info, NULL, &pass));
    return pass;
}

static VkPipeline create(const gpu *g, VkGraphicsPipelineCreateInfo info)
{
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* Vertex input, the vertex stage, the fragment stage and its output are made apart. */
static VkPipeline link_libraries(const gpu *g, VkGraphicsPipelineCreateInfo whole,
                                 VkPipeline libraries[4])
{
    for (int i = 0; i < 4; i++) {
        VkGraphicsPipelineLibraryCreateInfoEXT part =
            INFO(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = 1U << i);
        VkGraphicsPipelineCreateInfo info = whole;
        info.pNext = &part;
        info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        info.stageCount = i == 1 || i == 2;
        info.pStages = info.stageCount ? &whole.pStages[i - 1] : NULL;
        libraries[i] = create(g, info);
    }
    VkPipelineLibraryCreateInfoKHR all =
        INFO(PIPELINE_LIBRARY_CREATE_INFO_KHR, .libraryCount = 4, .pLibraries = libraries);
    return create(g, (VkGraphicsPipelineCreateInfo)INFO(GRAPHICS_PIPELINE_CREATE_INFO, &all,
                                                        .layout = g->layout));
}

static VkPipeline create_pipeline(const gpu *g, VkRenderPass pass, way how,
                                  const VkShaderModule modules[2], VkPipeline libraries[4])
{
    VkSpecializationInfo offset = {1, &(VkSpecializationMapEntry){0, 0, 8}, 8, &(double){0.1}};
    VkPipelineShaderStageCreateInfo stages[] = {
        INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_VERTEX_BIT, modules[0],
             "main"),
        INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_FRAGMENT_BIT, modules[1],
             "main", &offset)};
    VkPipelineVertexInputStateCreateInfo input =
        INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = 1,
             &(VkVertexInputBindingDescription){0, sizeof(vertex)},
             how == FROM_WORDS ? VULKAN_COUNT(word_attributes) : VULKAN_COUNT(wide_attributes),
             how == FROM_WORDS ? word_attributes : wide_attributes);
    VkPipelineInputAssemblyStateCreateInfo assembly = INFO(
        PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    VkPipelineViewportStateCreateInfo viewport =
        INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
             &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1, &area);
    VkPipelineRasterizationStateCreateInfo raster =
        INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1);
    VkPipelineMultisampleStateCreateInfo samples =
        INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1);
    VkPipelineColorBlendStateCreateInfo blend =
        INFO(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
             &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15});
    VkPipelineDynamicStateCreateInfo dynamic =
        INFO(PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 1,
             &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT});
    VkGraphicsPipelineCreateInfo info =
        INFO(GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 2, stages, &input, &assembly,
             .pViewportState = &viewport, &raster, &samples, .pColorBlendState = &blend,
             .layout = g->layout, pass);
    if (how == WITH_DYNAMIC_INPUT) {
        info.pDynamicState = &dynamic;
        info.pVertexInputState = IGNORED;
    }
    return how == WITH_LIBRARIES ? link_libraries(g, info, libraries) : create(g, info);
}

static void set_vertex_input(const gpu *g, VkCommandBuffer commands)
{
    VkVertexInputBindingDescription2EXT binding =
        INFO(VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, .stride = sizeof(vertex), .divisor = 1);
    VkVertexInputAttributeDescription2EXT attributes[VULKAN_COUNT(wide_attributes)];
    for (size_t i = 0; i < VULKAN_COUNT(attributes); i++)
        attributes[i] = (VkVertexInputAttributeDescription2EXT)INFO(
            VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .location = wide_attributes[i].location,
            .format = wide_attributes[i].format, .offset = wide_attributes[i].offset);
    COMMAND(g, vkCmdSetVertexInputEXT)(commands, 1, &binding, VULKAN_COUNT(attributes), attributes);
}

typedef struct canvas {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkFramebuffer framebuffer;
} canvas;

static canvas create_canvas(const gpu *g, VkRenderPass pass)
{
    canvas c;
    VkImageCreateInfo image =
        INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, format, {SIDE, SIDE, 1}, 1, 1, 1,
             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    CHECK(vkCreateImage(g->device, &image, NULL, &c.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, c.image, &needs);
    c.memory = allocate(g, needs);
    CHECK(vkBindImageMemory(g->device, c.image, c.memory, 0));
    VkImageViewCreateInfo view =
        INFO(IMAGE_VIEW_CREATE_INFO, .image = c.image, VK_IMAGE_VIEW_TYPE_2D, format,
             .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    CHECK(vkCreateImageView(g->device, &view, NULL, &c.view));
    VkFramebufferCreateInfo framebuffer =
        INFO(FRAMEBUFFER_CREATE_INFO, .renderPass = pass, 1, &c.view, SIDE, SIDE, 1);
    CHECK(vkCreateFramebuffer(g->device, &framebuffer, NULL, &c.framebuffer));
    return c;
}

static void print_picture(const gpu *g, VkRenderPass pass, VkPipeline pipeline, way how)
{
    canvas c = create_canvas(g, pass);
    buffer vertices = create_vertices(g), uniforms = create_buffer(g, &given, sizeof given);
    buffer pixels = create_buffer(g, NULL, 4 * SIDE * SIDE);
    job work = begin_job(g, VK_PIPELINE_BIND_POINT_GRAPHICS, pixels, uniforms, &given);
    VkRenderPassBeginInfo begin = INFO(RENDER_PASS_BEGIN_INFO, .renderPass = pass, c.framebuffer,
                                       area, 1, &(VkClearValue){.color.uint32 = {0}});
    vkCmdBeginRenderPass(work.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(work.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (how == WITH_DYNAMIC_INPUT)
        set_vertex_input(g, work.commands);
    vkCmdBindVertexBuffers(work.commands, 0, 1, &vertices.handle, &(VkDeviceSize){0});
    vkCmdDraw(work.commands, VERTICES, 1, 0, 0);
    vkCmdEndRenderPass(work.commands);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(work.commands, c.image, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &all);
    finish_job(g, work);

    printf("picture=");
    for (size_t i = 0; i < pixels.size; i++)
        printf("%02x", ((const unsigned char *)pixels.bytes)[i]);
    printf("\n");
    destroy_buffer(g, pixels);
    destroy_buffer(g, uniforms);
    destroy_buffer(g, vertices);
    vkDestroyFramebuffer(g->device, c.framebuffer, NULL);
    vkDestroyImageView(g->device, c.view, NULL);
    vkDestroyImage(g->device, c.image, NULL);
    vkFreeMemory(g->device, c.memory, NULL);
}

static void draw(way how, const char *vertex_shader)
{
    gpu g = open_gpu();
    if (how == WITH_DYNAMIC_INPUT && !has_extension(&g, "VK_EXT_vertex_input_dynamic_state"))
        skip("VK_EXT_vertex_input_dynamic_state");
    VkRenderPass pass = create_pass(&g);
    VkShaderModule modules[] = {load_module(&g, vertex_shader), load_module(&g, "fragment")};
    VkPipeline libraries[4] = {0};
    VkPipeline pipeline = create_pipeline(&g, pass, how, modules, libraries);
    print_picture(&g, pass, pipeline, how);
    vkDestroyPipeline(g.device, pipeline, NULL);
    for (int i = 0; i < 4; i++)
        vkDestroyPipeline(g.device, libraries[i], NULL);
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(g.device, modules[i], NULL);
    vkDestroyRenderPass(g.device, pass, NULL);
    close_gpu(&g);
}

void draw_plainly(void)
{
    draw(PLAINLY, "vertex");
    draw(PLAINLY, "narrow-vertex");
}

void draw_with_libraries(void)
{
    draw(WITH_LIBRARIES, "vertex");
}

void draw_with_dynamic_input(void)
{
    draw(WITH_DYNAMIC_INPUT, "vertex");
}

void draw_from_words(void)
{
    draw(FROM_WORDS, "words-vertex");
}
