#include "ui/editor/sql_view.h"

#include "ui/theme/theme.h"

#include <QMouseEvent>

namespace daybook {

SqlView::SqlView(QWidget* parent) : CodeView(Language::Sql, parent) {
    setCodeFont(theme::font(theme::Font::SmallCode));
    setReadOnly(true);
    setCaretWidth(0);
    setWrapMode(WrapWhitespace);
    setWrapIndentMode(WrapIndentIndented);
    setIndentationWidth(2);
    setAccessibleName(tr("SQL"));
    SendScintilla(SCI_SETUNDOCOLLECTION, false);
    SendScintilla(SCI_SETMARGINLEFT, 0, theme::margin);
    SendScintilla(SCI_SETMARGINRIGHT, 0, theme::gap);
}

void SqlView::mouseReleaseEvent(QMouseEvent* event) {
    CodeView::mouseReleaseEvent(event);
    const int at = positionAt(event->pos());
    if (event->button() == Qt::LeftButton && at >= 0 && SendScintilla(SCI_GETSELECTIONEMPTY) != 0)
        emit clickedAt(at);
}

} // namespace daybook
