#pragma once

#include "ui/theme/banner.h"
#include "ui/theme/controls.h"

namespace daybook {

class BatchTools;

/// When the calendars were last counted, with the button that counts again or stops counting.
class CountAge : public QWidget {
    Q_OBJECT
public:
    CountAge(BatchTools& tools, bool wholeProject);

private:
    void refresh();

    BatchTools& m_tools;
    bool m_wholeProject;
    QLabel* m_label;
    QToolButton* m_button;
};

/// Why the calendars may not be true just now, and what to do about it.
class CountBanner : public Banner {
    Q_OBJECT
public:
    CountBanner(BatchTools& tools, bool wholeProject);

private:
    void refresh();
    void say(theme::Tone tone, const QString& message, const Remedy& remedy);
    void askToScan();

    BatchTools& m_tools;
    bool m_wholeProject;
};

} // namespace daybook
