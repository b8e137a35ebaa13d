#pragma once

#include <QObject>
#include <QThreadPool>

#include <memory>

namespace daybook {

/// Does work off the window's thread in the order given, and drops none of it: for writing files.
/// Destroying the queue waits for what is left.
class WorkQueue : public QObject {
public:
    WorkQueue() { m_pool.setMaxThreadCount(1); }

    /// `work()` runs on another thread, and then `done(result)` on the window's.
    template <class Work, class Done>
    void add(Work work, Done done) {
        m_pool.start([this, work = std::move(work), done = std::move(done)]() mutable {
            auto result = std::make_shared<decltype(work())>(work());
            QMetaObject::invokeMethod(
                this, [result, done = std::move(done)]() mutable { done(std::move(*result)); });
        });
    }

private:
    QThreadPool m_pool;
};

} // namespace daybook
