#pragma once

#include <QObject>
#include <QThreadPool>

#include <memory>
#include <stop_token>

namespace daybook {

/// Does one piece of work at a time off the window's thread. The latest request wins: it stops the one under
/// way, whose result is dropped. Destroying the worker stops its work and waits for it.
class Worker : public QObject {
    Q_OBJECT
public:
    explicit Worker(QObject* parent = nullptr);
    ~Worker() override;

    /// `work(std::stop_token)` runs on another thread, so it captures values only. `done(result)` runs on the
    /// window's thread.
    template <class Work, class Done>
    void start(Work work, Done done) {
        const std::stop_token stop = restart();
        m_pool.start([this, stop, work = std::move(work), done = std::move(done)]() mutable {
            auto result = std::make_shared<decltype(work(stop))>(work(stop));
            QMetaObject::invokeMethod(this, [this, stop, result, done = std::move(done)]() mutable {
                if (stop.stop_requested())
                    return;
                setBusy(false);
                done(std::move(*result));
            });
        });
    }

    void cancel();
    bool busy() const { return m_busy; }

signals:
    void busyChanged(bool busy);

private:
    std::stop_token restart();
    void setBusy(bool busy);

    QThreadPool m_pool;
    std::stop_source m_stop;
    bool m_busy = false;
};

} // namespace daybook
