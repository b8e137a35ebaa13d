#include "ui/support/backfilling.h"

#include "ui/backfill/run_bar.h"

#include <QMenuBar>

namespace daybook::test {

void waitUntilIdle(const BatchTools& tools) {
    waitUntil(
        [&] {
            return !tools.bridge.loading() && !tools.runs.busy() && !tools.calendars.loading() &&
                   !tools.calendars.counting();
        },
        "the counts");
}

QString runBy(MainWindow& window, const std::function<void()>& act) {
    RunQueue& runs = window.parts().tools.runs;
    bool finished = false;
    const QObject listener;
    QObject::connect(&runs, &RunQueue::finished, &listener, [&] { finished = true; });
    act();
    waitUntil([&] { return finished; }, "the run");
    waitUntilIdle(window);
    return child<RunBar>(&window)->message();
}

void chooseModel(MainWindow& window, const QString& name) {
    fill(&window, "modelFilter", name);
    clickRow(child<QListView>(&window, "models"), name);
    waitUntilIdle(window);
}

QDialog* planBatches(MainWindow& window, const QString& list) {
    waitUntilIdle(window);
    fill(&window, "batchList", list);
    click(&window, "Plan…");
    waitUntil([] { return QApplication::activeModalWidget() != nullptr; }, "the plan");
    return qobject_cast<QDialog*>(QApplication::activeModalWidget());
}

void acceptPlan(QDialog* plan) {
    for (const QPushButton* button : plan->findChildren<QPushButton*>())
        if (button->isDefault()) {
            waitUntil([&] { return button->isEnabled(); }, "the plan");
            return click(plan, button->text());
        }
    throw std::runtime_error("the plan has no primary button");
}

QString backfillBatches(MainWindow& window, const QString& list) {
    return runBy(window, [&] { acceptPlan(planBatches(window, list)); });
}

void chooseMenuItem(MainWindow& window, const QString& text) {
    for (const QAction* menu : child<QMenuBar>(&window)->actions())
        for (QAction* item : menu->menu()->actions())
            if (item->isEnabled() && item->text().remove('&').startsWith(text))
                return item->trigger();
    throw std::runtime_error("no menu has " + text.toStdString());
}

} // namespace daybook::test
