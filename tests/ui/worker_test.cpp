#include "ui/bridge/worker.h"
#include "ui/support/ui_test.h"

#include <QSemaphore>

using namespace daybook;

class WorkerTest : public QObject {
    Q_OBJECT

    static auto blockUntilStopped(QSemaphore& started) {
        return [&started](std::stop_token stop) {
            QSemaphore stopped;
            const std::stop_callback onStop(stop, [&] { stopped.release(); });
            started.release();
            stopped.acquire();
            return 1;
        };
    }

private slots:
    void theLatestRequestWins() {
        QSemaphore started;
        Worker worker;
        QList<int> results;
        const auto keep = [&](int result) { results << result; };
        worker.start(blockUntilStopped(started), keep);
        started.acquire();
        worker.start([](std::stop_token) { return 2; }, keep);
        worker.start([](std::stop_token) { return 3; }, keep);
        QTRY_VERIFY(!worker.busy());
        QCOMPARE(results, QList{3});
    }

    void cancelledWorkGivesNoResult() {
        QSemaphore started;
        Worker worker;
        QList<int> results;
        const auto keep = [&](int result) { results << result; };
        worker.start(blockUntilStopped(started), keep);
        started.acquire();
        worker.cancel();
        QVERIFY(!worker.busy());
        worker.start([](std::stop_token) { return 2; }, keep);
        QTRY_COMPARE(results, QList{2});
    }
};

DAYBOOK_UI_TEST(WorkerTest)
#include "worker_test.moc"
