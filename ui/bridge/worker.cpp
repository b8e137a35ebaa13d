#include "ui/bridge/worker.h"

#include <utility>

namespace daybook {

Worker::Worker(QObject* parent) : QObject(parent) {
    m_pool.setMaxThreadCount(1);
}

Worker::~Worker() {
    m_stop.request_stop();
    m_pool.clear();
    m_pool.waitForDone();
}

void Worker::cancel() {
    m_stop.request_stop();
    m_pool.clear();
    setBusy(false);
}

std::stop_token Worker::restart() {
    m_stop.request_stop();
    m_pool.clear();
    m_stop = {};
    setBusy(true);
    return m_stop.get_token();
}

void Worker::setBusy(bool busy) {
    if (std::exchange(m_busy, busy) != busy)
        emit busyChanged(busy);
}

} // namespace daybook
