#include "ui/support/shop_window.h"

#include <QThread>

using namespace daybook;
using namespace daybook::test;

class FilesTest : public QObject {
    Q_OBJECT

    static constexpr const char* products = "models/products.sql";
    std::unique_ptr<ShopWindow> shop;

    void edit(const QString& text) {
        shop->openFile("products");
        press(Qt::Key_End, Qt::ControlModifier);
        type(text);
    }

private slots:
    void init() {
        shop = std::make_unique<ShopWindow>();
        shop->project.write(products, "\xEF\xBB\xBFselect 1 as product_id,\r\n'tea' as product");
        shop->open();
    }
    void cleanup() { shop.reset(); }

    void aLargeFileIsEditedAndSaved() {
        const QByteArray rows = "id\n" + QByteArray("1234567\n").repeated(150'000);
        shop->project.write("seeds/large.csv", rows.toStdString());
        QTRY_VERIFY(std::ranges::count(shop->parts().watcher.files(), "seeds/large.csv") > 0);
        shop->openFile("large.csv");
        press(Qt::Key_End, Qt::ControlModifier);
        type("8");
        QVERIFY(shop->parts().editors->current()->modified());
        type("90");
        press(Qt::Key_Backspace);
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(shop->bytesOnDisk("seeds/large.csv") == rows + "89");
        QTRY_VERIFY(!shop->parts().editors->current()->modified());
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY(shop->parts().editors->current()->modified());
    }

    void savingKeepsLineEndingsAndTheMark() {
        edit(",");
        press(Qt::Key_Return);
        type("2");
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_COMPARE(shop->bytesOnDisk(products),
                     "\xEF\xBB\xBFselect 1 as product_id,\r\n'tea' as product,\r\n2");
        QTRY_VERIFY(shop->parts().bridge.options().buffers.empty());
    }

    void closingAsks() {
        edit(", 2");
        answerNextDialog("Cancel");
        QVERIFY(!shop->window->close());
        QVERIFY(shop->parts().editors->current()->modified());
        answerNextDialog("Discard");
        press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(shop->parts().bridge.options().buffers.empty());
        edit(", 3");
        answerNextDialog("Save");
        shop->window->close();
        QTRY_VERIFY(!shop->window->isVisible());
        QVERIFY(shop->bytesOnDisk(products).endsWith("product, 3"));
        shop->open();
        QCOMPARE(shop->parts().editors->editors().size(), 2);
        QCOMPARE(shop->file(), products);
    }

    void unsavedTextOutlivesACrash() {
        edit(", 2");
        QTRY_VERIFY(!recoverUnsaved(shop->project.folder().path()).empty());
        shop->open();
        QTRY_VERIFY(shop->parts().editors->find(products));
        shop->openFile("products");
        QTRY_VERIFY(shop->code()->text().endsWith("product, 2"));
        QVERIFY(shop->bytesOnDisk(products).endsWith("product"));
        click(shop->window.get(), "Discard it");
        QVERIFY(shop->code()->text().endsWith("product"));
        QTRY_VERIFY(recoverUnsaved(shop->project.folder().path()).empty());
    }

    void followsChangesMadeOutside() {
        shop->project.write("macros/label.sql", "{% macro label() %}'branch'{% endmacro %}");
        shop->project.model("brand_new", "select 1");
        QTRY_VERIFY(shop->compiled()->text().contains("'branch'"));
        QTRY_VERIFY(rowsOf(child<QListView>(shop->window.get(), "models")).contains("brand_new"));
        shop->project.model("sales", "select 7");
        QTRY_COMPARE(shop->code()->text(), "select 7");
        QVERIFY(!shop->parts().editors->current()->modified());
    }

    void followsAChangeMadeWhileTheProjectOpens() {
        shop->parts().projects.open(shop->parts().bridge.options());
        QThread::msleep(300); // the workers read the folder, and the window has yet to hear from them
        shop->project.model("brand_new", "select 1");
        QTRY_VERIFY(rowsOf(child<QListView>(shop->window.get(), "models")).contains("brand_new"));
    }

    void followsAFileWrittenInPlaceJustBeforeItsWatch() {
        QFile file(shop->project.folder().path(products));
        QVERIFY(file.open(QIODevice::Append) && file.write(", 2 as added") > 0 && file.flush());
        shop->parts().bridge.requestModel("model.shop.products");
        QTRY_VERIFY(shop->compiled()->text().contains("2 as added"));
    }

    void asksWhenBothSidesChanged() {
        edit(", 2");
        shop->project.write(products, "select 'theirs'");
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(findButton(shop->window.get(), "Keep mine"));
        QCOMPARE(shop->bytesOnDisk(products), "select 'theirs'");
        click(shop->window.get(), "Keep mine");
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(shop->bytesOnDisk(products).endsWith("product, 2"));

        edit(", 3");
        shop->project.write(products, "select 'again'");
        click(shop->window.get(), "Use the file on disk");
        QCOMPARE(shop->code()->text(), "select 'again'");
    }

    void aFileThatIsNotUtf8IsNeverOverwritten() {
        shop->project.write("models/old.sql", "select '\x94\x84\x8F\xE3'");
        shop->parts().bridge.requestFile("models/old.sql", {1, 1});
        QTRY_VERIFY(visibleText(shop->parts().editors).contains("not UTF-8"));
        type("x");
        press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(shop->code()->text(), "");
        QCOMPARE(shop->bytesOnDisk("models/old.sql"), "select '\x94\x84\x8F\xE3'");
    }

    void aRunOffersToSaveFirst() {
        edit(", 2 as added");
        answerNextDialog("Cancel");
        press(Qt::Key_R, Qt::ControlModifier);
        shop->settle();
        QVERIFY(!shop->parts().tools.runs.busy() && !shop->parts().tools.runs.report());
        answerNextDialog("Save and continue");
        click(shop->window->menuWidget(), "Run");
        QTRY_VERIFY(shop->parts().tools.runs.report());
        QCOMPARE(shop->warehouse.number("select added from products"), 2);
    }
};

DAYBOOK_UI_TEST(FilesTest)
#include "files_test.moc"
