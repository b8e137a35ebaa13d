#include "engine/connection/loopback_http.h"

#include <QEventLoop>
#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>
#include <fmt/format.h>

#include <future>

namespace daybook::test {
namespace {

/// Nullopt until all of it has arrived.
std::optional<LoopbackHttp::Request> parseRequest(const QByteArray& bytes) {
    const qsizetype headEnd = bytes.indexOf("\r\n\r\n");
    const auto field = [&](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption)
            .match(QString::fromUtf8(bytes.left(headEnd)))
            .captured(1);
    };
    if (headEnd < 0 || bytes.size() < headEnd + 4 + field(R"(\ncontent-length: (\d+))").toInt())
        return std::nullopt;
    return LoopbackHttp::Request{field(R"(^(\S+ \S+))").toStdString(),
                                 field(R"(\nauthorization: ([^\r]*))").toStdString(),
                                 bytes.mid(headEnd + 4).toStdString()};
}

} // namespace

LoopbackHttp::LoopbackHttp(std::function<Reply(const Request&)> handler) : m_handler(std::move(handler)) {
    const auto serve = [this](QTcpSocket* socket) {
        const auto request = parseRequest(socket->peek(socket->bytesAvailable()));
        if (!request)
            return;
        const Reply reply = m_handler(*request);
        const std::string body = reply.body.dump();
        socket->write(QByteArray::fromStdString(
            fmt::format("HTTP/1.1 {} Status\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
                        reply.status, body.size(), body)));
        socket->disconnectFromHost();
    };
    const auto listening = std::make_shared<std::promise<int>>();
    std::future<int> port = listening->get_future();
    m_thread.reset(QThread::create([serve, listening] {
        QTcpServer server;
        server.listen(QHostAddress::LocalHost);
        QObject::connect(&server, &QTcpServer::newConnection, [&] {
            while (QTcpSocket* socket = server.nextPendingConnection())
                QObject::connect(socket, &QTcpSocket::readyRead, [=] { serve(socket); });
        });
        QEventLoop loop;
        QMetaObject::invokeMethod(
            &loop, [&] { listening->set_value(server.serverPort()); }, Qt::QueuedConnection);
        loop.exec();
    }));
    m_thread->start();
    m_port = port.get();
}

LoopbackHttp::~LoopbackHttp() {
    m_thread->quit();
    m_thread->wait();
}

} // namespace daybook::test
