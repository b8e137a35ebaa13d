#include "ui/projects/remembered.h"

#include "base/text.h"

#include <QSettings>

namespace daybook::remembered {
namespace {

QString groupOfProject(const QString& folder) {
    return "project-" + QString::fromStdString(digest(folder.toStdString()));
}

} // namespace

QStringList recentProjects() {
    return QSettings().value("recent").toStringList();
}

void noteOpened(const QString& folder) {
    QStringList recent = recentProjects();
    recent.removeAll(folder);
    recent.prepend(folder);
    QSettings().setValue("recent", recent.mid(0, 8));
}

Project project(const QString& folder) {
    QSettings settings;
    settings.beginGroup(groupOfProject(folder));
    return {settings.value("files").toStringList(), settings.value("current").toString(),
            settings.value("target").toString()};
}

void setProject(const QString& folder, const Project& project) {
    QSettings settings;
    settings.beginGroup(groupOfProject(folder));
    settings.setValue("files", project.files);
    settings.setValue("current", project.currentFile);
    settings.setValue("target", project.target);
}

QString demoDay() {
    return QSettings().value("demoDay").toString();
}

void setDemoDay(const QString& day) {
    QSettings().setValue("demoDay", day);
}

theme::Mode themeMode() {
    return static_cast<theme::Mode>(QSettings().value("theme").toInt());
}

void setThemeMode(theme::Mode mode) {
    QSettings().setValue("theme", static_cast<int>(mode));
}

} // namespace daybook::remembered
