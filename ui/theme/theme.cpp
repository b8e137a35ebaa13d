#include "ui/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QHash>
#include <QProxyStyle>
#include <QRegularExpression>
#include <QStyle>
#include <QStyleHints>

namespace daybook::theme {
namespace {

struct ColorToken {
    const char* name;
    QColor Colors::* member;
    QRgb light;
    QRgb dark;
};

constexpr ColorToken colorTokens[] = {
    {"window", &Colors::window, 0xF6F7F9, 0x121317},
    {"surface", &Colors::surface, 0xFFFFFF, 0x191A1F},
    {"popup", &Colors::popup, 0xFFFFFF, 0x22242B},
    {"field", &Colors::field, 0xFFFFFF, 0x15161A},
    {"control", &Colors::control, 0xFFFFFF, 0x2C2E37},
    {"hover", &Colors::hover, 0xEDEFF3, 0x24262D},
    {"selection", &Colors::selection, 0xE3E8F8, 0x2A3049},
    {"textSelection", &Colors::textSelection, 0xCEDAFA, 0x334170},
    {"border", &Colors::border, 0xE4E6EB, 0x292B33},
    {"borderStrong", &Colors::borderStrong, 0xD0D4DC, 0x3A3D48},
    {"text", &Colors::text, 0x1C2029, 0xE4E6EC},
    {"muted", &Colors::muted, 0x5C6473, 0x9CA2B1},
    {"faint", &Colors::faint, 0x8D94A2, 0x6C7281},
    {"accent", &Colors::accent, 0x3F5BD9, 0x4F68E0},
    {"accentHover", &Colors::accentHover, 0x324CC2, 0x6079EE},
    {"accentText", &Colors::accentText, 0x3550C8, 0x93A7FF},
    {"onAccent", &Colors::onAccent, 0xFFFFFF, 0xFFFFFF},
    {"success", &Colors::success, 0x15784B, 0x57C690},
    {"warning", &Colors::warning, 0x9A5E00, 0xEDB04A},
    {"danger", &Colors::danger, 0xBE2F26, 0xF4847B},

    {"keyword", &Colors::keyword, 0x3550C8, 0x8FA8FF},
    {"string", &Colors::string, 0x17744F, 0x86CFA3},
    {"number", &Colors::number, 0xA8530A, 0xEBAE73},
    {"function", &Colors::function, 0x0B6F8A, 0x6CC7DE},
    {"jinja", &Colors::jinja, 0x9238B8, 0xD29BF2},
};

/// What a style sheet cannot say.
class BaseStyle : public QProxyStyle {
public:
    BaseStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        // Scrolling a form must not change the values that pass under the mouse.
        if (hint == SH_ComboBox_AllowWheelScrolling || hint == SH_UnderlineShortcut)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, data);
    }

    /// For Qt's own file dialog, where the desktop has none.
    QIcon standardIcon(StandardPixmap standard, const QStyleOption* option,
                       const QWidget* widget) const override {
        static const QHash<StandardPixmap, QString> names{{SP_ArrowBack, "chevron-left"},
                                                          {SP_ArrowForward, "chevron-right"},
                                                          {SP_FileDialogToParent, "chevron-up"},
                                                          {SP_FileDialogNewFolder, "plus"},
                                                          {SP_FileDialogListView, "list"},
                                                          {SP_FileDialogDetailedView, "table"},
                                                          {SP_DirIcon, "folder"},
                                                          {SP_DirHomeIcon, "folder"},
                                                          {SP_FileIcon, "file"},
                                                          {SP_ComputerIcon, "database"},
                                                          {SP_DriveHDIcon, "database"},
                                                          {SP_LineEditClearButton, "close"}};
        return names.contains(standard) ? icon(names[standard])
                                        : QProxyStyle::standardIcon(standard, option, widget);
    }
};

Mode currentMode = Mode::System;
bool currentlyDark = false;

Colors makeColors(bool dark) {
    Colors made;
    for (const ColorToken& token : colorTokens)
        made.*token.member = QColor(dark ? token.dark : token.light);
    return made;
}

bool systemIsDark() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    const QPalette ours = QApplication::palette();
    QApplication::setPalette(QPalette());
    const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    QApplication::setPalette(ours);
    return dark;
#endif
}

QPalette makePalette(const Colors& c) {
    QPalette palette(c.text, c.control, c.surface, c.borderStrong, c.border, c.text, c.onAccent, c.surface,
                     c.surface);
    palette.setColor(QPalette::AlternateBase, c.window);
    palette.setColor(QPalette::Highlight, c.selection);
    palette.setColor(QPalette::HighlightedText, c.text);
    palette.setColor(QPalette::PlaceholderText, c.faint);
    palette.setColor(QPalette::Link, c.accentText);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, c.faint);
    return palette;
}

QString makeStyleSheet(const Colors& c) {
    QFile file(":/theme/daybook.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    for (const ColorToken& token : colorTokens)
        sheet.replace(QRegularExpression(QString("@%1\\b").arg(token.name)), (c.*token.member).name());
    return sheet;
}

QFont makeFont(const QString& family, QFont::StyleHint hint, int pixels, QFont::Weight weight) {
    QFont made(family);
    made.setStyleHint(hint);
    made.setPixelSize(pixels);
    made.setWeight(weight);
    made.setHintingPreference(QFont::PreferVerticalHinting);
    return made;
}

} // namespace

const Colors& colors() {
    static const Colors light = makeColors(false);
    static const Colors dark = makeColors(true);
    return currentlyDark ? dark : light;
}

bool isDark() {
    return currentlyDark;
}

QColor toneColor(Tone tone) {
    switch (tone) {
    case Tone::Accent: return colors().accentText;
    case Tone::Success: return colors().success;
    case Tone::Warning: return colors().warning;
    case Tone::Danger: return colors().danger;
    case Tone::Neutral: break;
    }
    return colors().muted;
}

QColor toneWash(Tone tone) {
    const QColor hue = tone == Tone::Warning ? QColor(amber) : toneColor(tone);
    return blend(colors().surface, hue, currentlyDark ? 0.14 : 0.1);
}

QColor blend(const QColor& base, const QColor& over, double opacity) {
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * opacity); };
    return {mix(base.red(), over.red()), mix(base.green(), over.green()), mix(base.blue(), over.blue())};
}

QFont font(Font font) {
    const auto sans = [](int pixels, QFont::Weight weight) {
        return makeFont("Inter", QFont::SansSerif, pixels, weight);
    };
    switch (font) {
    case Font::Strong: return sans(13, QFont::DemiBold);
    case Font::Caption: return sans(12, QFont::Normal);
    case Font::Section: return sans(11, QFont::DemiBold);
    case Font::Heading: return sans(15, QFont::DemiBold);
    case Font::Title: return sans(26, QFont::DemiBold);
    case Font::Code: return makeFont("JetBrains Mono", QFont::Monospace, 13, QFont::Normal);
    case Font::SmallCode: return makeFont("JetBrains Mono", QFont::Monospace, 12, QFont::Normal);
    case Font::Body: break;
    }
    return sans(13, QFont::Normal);
}

void apply(Mode mode) {
    const bool first = qApp->styleSheet().isEmpty();
    if (first) {
        QApplication::setStyle(new BaseStyle);
        QApplication::setFont(font(Font::Body));
    }
    const bool dark = mode == Mode::System ? systemIsDark() : mode == Mode::Dark;
    currentMode = mode;
    if (!first && dark == currentlyDark)
        return;
    currentlyDark = dark;
    QApplication::setPalette(makePalette(colors()));
    qApp->setStyleSheet(makeStyleSheet(colors()));
    emit notifier() -> changed();
}

Mode mode() {
    return currentMode;
}

Notifier* notifier() {
    static Notifier instance;
    return &instance;
}

} // namespace daybook::theme
