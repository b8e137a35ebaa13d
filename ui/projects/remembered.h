#pragma once

#include "ui/theme/theme.h"

#include <QStringList>

/// What the window keeps from one sitting to the next.
namespace daybook::remembered {

struct Project {
    QStringList files;
    QString currentFile;
    QString target;
};

/// The latest first.
QStringList recentProjects();
void noteOpened(const QString& folder);

Project project(const QString& folder);
void setProject(const QString& folder, const Project& project);

/// The date on which the demo's days end.
QString demoDay();
void setDemoDay(const QString& day);

theme::Mode themeMode();
void setThemeMode(theme::Mode mode);

} // namespace daybook::remembered
