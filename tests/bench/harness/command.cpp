#include "harness/command.h"

#include "base/text.h"
#include "harness/bench.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace daybook::bench {

/// QProcess cannot tell a child's peak memory, which comes only from waiting for it.
Cost runCommand(const std::string& program, const test::TestProject& project,
                std::vector<std::string> arguments) {
    const std::string folder = project.folder().path().string();
    const std::string log = project.folder().path("command.log").string();
    arguments.insert(arguments.begin(), program);
    arguments.insert(arguments.end(), {"--project-dir", folder, "--profiles-dir", folder});
    std::vector<char*> words;
    std::ranges::transform(arguments, std::back_inserter(words),
                           [](std::string& word) { return word.data(); });
    words.push_back(nullptr);
    qputenv("DO_NOT_TRACK", "1");

    int status = -1;
    rusage usage{};
    const double seconds = secondsOf([&] {
        const pid_t child = fork();
        if (child == 0) {
            const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
            dup2(output, STDOUT_FILENO);
            dup2(output, STDERR_FILENO);
            execv(words.front(), words.data());
            _exit(EXIT_FAILURE);
        }
        if (child > 0)
            wait4(child, &status, 0, &usage);
    });
    if (status != 0)
        throw std::runtime_error(join(arguments, " ") + " did not succeed:\n" +
                                 project.folder().read("command.log"));
    return {seconds, static_cast<double>(usage.ru_maxrss) / 1024};
}

Cost typical(const std::vector<Cost>& costs) {
    std::vector<double> times;
    std::ranges::transform(costs, std::back_inserter(times), &Cost::seconds);
    return {median(times), std::ranges::max(costs, {}, &Cost::peakMegabytes).peakMegabytes};
}

} // namespace daybook::bench
