#pragma once

#include <QThread>
#include <nlohmann/json.hpp>

#include <functional>

namespace daybook::test {

/// An HTTP server on a free loopback port, with a thread of its own.
class LoopbackHttp {
public:
    struct Request {
        std::string line; ///< `POST /token`
        std::string authorization;
        std::string body;
    };

    struct Reply {
        int status = 200;
        nlohmann::json body;
    };

    explicit LoopbackHttp(std::function<Reply(const Request&)> handler);
    ~LoopbackHttp();

    std::string url() const { return "http://127.0.0.1:" + std::to_string(m_port); }

private:
    std::function<Reply(const Request&)> m_handler;
    std::unique_ptr<QThread> m_thread;
    int m_port = 0;
};

} // namespace daybook::test
