// What most tests need: files, jobs, shaders from text, and other programs.
#ifndef GLL_TESTS_SUPPORT_H
#define GLL_TESTS_SUPPORT_H

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "glsl-lower/shader.h"

extern "C" {
#include "util/job.h"
}

namespace support
{

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);

// Paths from the project's root, from the build folder and from the folder of outside data.
std::string source_path(const std::string &relative);
std::string build_path(const std::string &relative);
std::string shared_path(const std::string &relative);

// The files with this suffix in a folder and below it, sorted; none if the folder is absent.
std::vector<std::string> list_files(const std::string &folder, const std::string &suffix);

class TemporaryFolder
{
  public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder &) = delete;
    ~TemporaryFolder();
    std::string operator/(const std::string &name) const;

  private:
    std::string path_;
};

struct Finished {
    int status; // 127 if the program is not installed, 128 and up for a signal
    std::string out;
    std::string err;
};

// Runs a program from PATH, with no shell.
Finished run(const std::vector<std::string> &command, const std::string &input = "");

gll_error no_error();
gll_options options(const char *passes = nullptr, const char *target = nullptr,
                    uint32_t flags = GLL_SELF_CHECK);

// Throws "line:column: message" unless the status is GLL_OK, which fails the test.
void check(gll_status status, const gll_error &error);

// A gll_write_fn whose context is a std::string.
bool append_to_string(void *string, const void *bytes, size_t size);

// Calls internal functions under a job, and returns the error; its status is GLL_OK for none.
// A failure unwinds past `work` without running destructors, so keep such objects outside it.
gll_error try_in_job(gll_job *job, const std::function<void(gll_job *)> &work);

// The same in a new job that lasts for the call; throws on failure.
void in_job(const std::function<void(gll_job *)> &work);

using Shader = std::unique_ptr<gll_shader, void (*)(gll_shader *)>;

// These throw on failure.
Shader read_shader(const std::string &bytes);
void lower(const Shader &shader, const char *passes, uint32_t flags = GLL_SELF_CHECK);
std::string print(const Shader &shader);

} // namespace support

#endif
