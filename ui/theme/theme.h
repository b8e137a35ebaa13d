#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

/// How the window looks. Read colours when painting: every widget is repainted when the theme changes.
namespace daybook::theme {

struct Colors {
    QColor window;  ///< The frame: toolbar, side bar, status bar.
    QColor surface; ///< What content is drawn on.
    QColor popup;
    QColor field;
    QColor control;
    QColor hover;
    QColor selection;
    QColor textSelection;
    QColor border;
    QColor borderStrong;
    QColor text;
    QColor muted;
    QColor faint;
    QColor accent;
    QColor accentHover;
    QColor accentText;
    QColor onAccent;
    QColor success;
    QColor warning;
    QColor danger;

    QColor keyword;
    QColor string;
    QColor number;
    QColor function;
    QColor jinja;
};

/// What a colour says. `toneColor` suits text and icons, `toneWash` the ground behind them.
enum class Tone { Neutral, Accent, Success, Warning, Danger };

enum class Mode { System, Light, Dark };

enum class Font { Body, Strong, Caption, Section, Heading, Title, Code, SmallCode };

/// What marks a filter, a gap or a warning, in either theme.
inline constexpr QRgb amber = 0xE69F00;

inline constexpr int gap = 8;
inline constexpr int margin = 12;
inline constexpr int radius = 6;
inline constexpr int barHeight = 37;

const Colors& colors();
bool isDark();
QColor toneColor(Tone tone);
QColor toneWash(Tone tone);
/// `over` laid on `base` at this opacity.
QColor blend(const QColor& base, const QColor& over, double opacity);
QFont font(Font font);

/// resources/icons/NAME.svg in the tone's colour, whichever the theme is when it is drawn.
QIcon icon(const QString& name, Tone tone = Tone::Neutral);
/// For a primary button.
QIcon iconOnAccent(const QString& name);
QIcon appIcon();

/// Styles the application. Calling it again with Mode::System asks the system afresh.
void apply(Mode mode);
Mode mode();

/// For the few widgets that keep colours of their own.
class Notifier : public QObject {
    Q_OBJECT
signals:
    void changed();
};
Notifier* notifier();

} // namespace daybook::theme
