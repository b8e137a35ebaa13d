#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <optional>

namespace daybook::theme {
namespace {

/// Draws an SVG in one colour: the tone's, or with no tone that of text on the accent. Any spare width is
/// left on the right, which is how a button gets room between its icon and its text.
class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, std::optional<Tone> tone) : m_name(std::move(name)), m_tone(tone) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_tone); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QColor enabled = m_tone ? toneColor(*m_tone) : colors().onAccent;
        const QColor color = mode == QIcon::Disabled ? colors().faint : enabled;
        const QString key =
            QString("icon %1 %2 %3 %4").arg(m_name, color.name()).arg(size.width()).arg(size.height());
        QPixmap drawn;
        if (size.isEmpty() || QPixmapCache::find(key, &drawn))
            return drawn;
        drawn = QPixmap(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        QSvgRenderer(QString(":/icons/%1.svg").arg(m_name))
            .render(&painter, QRect(0, 0, size.height(), size.height()));
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(drawn.rect(), color);
        painter.end();
        QPixmapCache::insert(key, drawn);
        return drawn;
    }

private:
    QString m_name;
    std::optional<Tone> m_tone;
};

} // namespace

QIcon icon(const QString& name, Tone tone) {
    return QIcon(new TintedIcon(name, tone));
}

QIcon iconOnAccent(const QString& name) {
    return QIcon(new TintedIcon(name, std::nullopt));
}

QIcon appIcon() {
    return QIcon(":/icons/daybook.svg");
}

} // namespace daybook::theme
