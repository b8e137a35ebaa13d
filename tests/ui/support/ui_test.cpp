#include "ui/support/ui_test.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QLabel>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>

namespace daybook::test {

int runUiTest(int argc, char** argv, const std::function<std::unique_ptr<QObject>()>& make) {
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.path().toLocal8Bit());
    // Keeps the tests away from the keychain of whoever runs them.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qunsetenv("DBT_PROFILES_DIR");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("daybook-test");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, home.path());
    theme::apply(theme::Mode::Light);
    return QTest::qExec(make().get(), argc, argv);
}

QAbstractButton* findButton(const QWidget* parent, const QString& text) {
    for (QAbstractButton* button : parent->findChildren<QAbstractButton*>()) {
        const QString caption = button->text().isEmpty() ? button->accessibleName() : button->text();
        if (button->isVisible() && caption.trimmed().startsWith(text))
            return button;
    }
    return nullptr;
}

void click(const QWidget* parent, const QString& text) {
    QAbstractButton* button = nullptr;
    waitUntil(
        [&] {
            button = findButton(parent, text);
            return button && button->isEnabled();
        },
        qPrintable("the button " + text));
    QTest::mouseClick(button, Qt::LeftButton, {}, {std::min(8, button->width() / 2), button->height() / 2});
}

QString visibleText(const QWidget* parent) {
    QStringList lines;
    for (const QWidget* widget : parent->findChildren<QWidget*>()) {
        if (widget->isVisible() && (widget->inherits("QLabel") || widget->inherits("QAbstractButton")))
            lines << widget->property("text").toString();
    }
    return lines.join('\n');
}

void waitUntil(const std::function<bool()>& condition, const char* what) {
    if (!QTest::qWaitFor(condition, 30'000))
        throw std::runtime_error(std::string("waited in vain for ") + what);
}

void onNextDialog(std::function<void(QDialog*)> act) {
    auto* timer = new QTimer(qApp);
    QObject::connect(timer, &QTimer::timeout, timer,
                     [timer, before = QApplication::activeModalWidget(), act = std::move(act)] {
                         auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
                         if (!dialog || dialog == before)
                             return;
                         timer->stop();
                         act(dialog);
                         timer->deleteLater();
                     });
    timer->start(5);
}

void answerNextDialog(const QString& buttonText) {
    onNextDialog([buttonText](QDialog* dialog) { click(dialog, buttonText); });
}

} // namespace daybook::test
