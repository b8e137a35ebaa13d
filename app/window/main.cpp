#include "base/time_zone.h"
#include "ui/projects/remembered.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>

#include "base/interruption.h"
#include <clocale>
#include <iostream>

using namespace daybook;

namespace {

constexpr int interruptedStatus = 130;

int refuse(const QString& message) {
    std::cerr << "daybook: " << message.toStdString() << '\n';
    return 2;
}

/// Help and the version need no display.
std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv) {
    const QByteArrayList asking{"-h", "--help", "--help-all", "-v", "--version"};
    if (std::any_of(argv + 1, argv + argc,
                    [&](const char* word) { return asking.contains(QByteArray(word)); }))
        return std::make_unique<QCoreApplication>(argc, argv);
    return std::make_unique<QApplication>(argc, argv);
}

} // namespace

int main(int argc, char** argv) {
    const auto application = makeApplication(argc, argv);
    QApplication::setOrganizationName("daybook");
    QApplication::setApplicationName("daybook");
    QApplication::setApplicationVersion(DAYBOOK_VERSION);
    QApplication::setDesktopFileName("daybook");
    // Qt takes up the user's locale, and ODBC drivers and Graphviz would then write and read 1.5 as 1,5.
    std::setlocale(LC_NUMERIC, "C");

    QCommandLineParser parser;
    parser.setApplicationDescription(QObject::tr("Design and backfill time-batched dbt models."));
    parser.addPositionalArgument("PROJECT_DIR", QObject::tr("The folder that holds dbt_project.yml."),
                                 "[PROJECT_DIR]");
    parser.addOptions(
        {{"demo", QObject::tr("Open the demo project.")},
         {{"t", "target"}, QObject::tr("The profile's target to use."), "NAME"},
         {"profiles-dir", QObject::tr("The folder that holds profiles.yml."), "DIR"},
         {"vars", QObject::tr("Vars, as YAML."), "YAML"},
         {"now", QObject::tr("Fix the clock at this time, in UTC unless it has an offset."), "TIME"}});
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(*application);
    const QStringList folders = parser.positionalArguments();
    if (folders.size() + (parser.isSet("demo") ? 1 : 0) > 1)
        return refuse(QObject::tr("give one project folder, or --demo"));
    const auto now = parseTime(parser.value("now").toStdString());
    if (parser.isSet("now") && !now)
        return refuse(QObject::tr("--now takes a time such as 2024-10-11T09:00:00Z"));

    theme::apply(remembered::themeMode());
    MainWindow window;
    Projects& projects = window.parts().projects;
    projects.setFixedNow(now ? std::optional(TimeZone().instant(*now)) : std::nullopt);
    window.show();
    if (parser.isSet("demo"))
        projects.openDemo();
    else if (!folders.isEmpty() || QFile::exists("dbt_project.yml"))
        projects.open({.projectDir = toPath(folders.value(0, ".")),
                       .profilesDir = toPath(parser.value("profiles-dir")),
                       .target = parser.value("target").toStdString(),
                       .vars = parser.value("vars").toStdString()});

    // The window then stops its run as it is destroyed, and unsaved text comes back as after a crash.
    const Interruption interruption;
    const std::stop_callback leave(interruption.token(), [] {
        QMetaObject::invokeMethod(qApp, [] { QApplication::exit(interruptedStatus); }, Qt::QueuedConnection);
    });
    return QApplication::exec();
}
