#pragma once

#include "ui/editor/code_view.h"

namespace daybook {

/// Coloured, wrapped SQL to read and copy.
class SqlView : public CodeView {
    Q_OBJECT
public:
    explicit SqlView(QWidget* parent = nullptr);
    void setSql(const QString& sql) { changeTo(sql.toStdString()); }

signals:
    /// Not after a drag that selects.
    void clickedAt(int position);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
};

} // namespace daybook
