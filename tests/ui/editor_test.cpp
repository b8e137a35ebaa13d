#include "design/aids/colouring.h"
#include "ui/support/shop_window.h"
#include "ui/theme/theme.h"

#include <QInputMethodEvent>

using namespace daybook;
using namespace daybook::test;

class EditorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ShopWindow> shop;

    void startWith(const QString& text) {
        shop->code()->load(text.toStdString());
        press(Qt::Key_End, Qt::ControlModifier);
    }

    QStringList offered() { return rowsOf(shop->parts().editors->completions()); }

private slots:
    void init() {
        shop = std::make_unique<ShopWindow>();
        shop->open();
    }
    void cleanup() { shop.reset(); }

    void coloursAndFolds() {
        startWith("{# don't #}\nselect\n    1,\n    2\nfrom t");
        CodeEditor* code = shop->code();
        QTRY_COMPARE(code->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, code->positionOf({2, 1})),
                     int(design::Ink::Keyword));
        const QPoint margin(code->marginWidth(0) + 6, code->pointOf(code->positionOf({2, 1})).y() + 6);
        QTest::mouseClick(code->viewport(), Qt::LeftButton, {}, margin);
        QCOMPARE(code->SendScintilla(QsciScintilla::SCI_GETLINEVISIBLE, 3), 0);
        QCOMPARE(code->SendScintilla(QsciScintilla::SCI_GETLINEVISIBLE, 4), 1);
    }

    void coloursALargeFileAsItComesIntoView() {
        const QString filler = QString("select 1 from t\n").repeated(40'000);
        startWith("{% set text =\n" + filler.left(40'000) + "%}\n" + filler + "select");
        CodeEditor* code = shop->code();
        const auto inkAt = [&](int position) {
            return design::Ink(code->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, position));
        };
        QTRY_COMPARE(inkAt(code->length() - 1), design::Ink::Keyword);
        QCOMPARE(inkAt(code->positionOf({2500, 1})), design::Ink::JinjaName);
        code->insertAt("/*", 30'000, 0);
        QTRY_COMPARE(inkAt(code->length() - 1), design::Ink::Comment);
    }

    void plainTextAwaitsNoStyles() {
        const CodeEditor seed(languageOf("seeds/shops.csv"));
        QCOMPARE(seed.SendScintilla(QsciScintilla::SCI_GETIDLESTYLING),
                 long{QsciScintilla::SC_IDLESTYLING_NONE});
    }

    void codeIsMonospacedWhereItsFontIsNotInstalled() {
        struct View : CodeView {
            using CodeView::CodeView;
            using CodeView::setCodeFont;
        } view(Language::Sql);
        QFont font = theme::font(theme::Font::Code);
        font.setFamilies({"Not Installed"});
        view.setCodeFont(font);
        const auto widthOf = [&](const char* text) {
            return view.SendScintilla(QsciScintilla::SCI_TEXTWIDTH, QsciScintilla::STYLE_DEFAULT, text);
        };
        QCOMPARE(widthOf("iiii"), widthOf("WWWW"));
    }

    void putsNoCommentInsideATag() {
        const QString open = "{{ config(\n    lookback=3) }}";
        startWith(open);
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(shop->code()->text(), open);
    }

    void typedTextComesOutAsTyped() {
        for (const char* text :
             {"{{ ref('a') }} -- don't", "{% if f(x, [1], \"b\") %}", "{{ a | b({'k': 1}) }}"}) {
            startWith("");
            type(text);
            QCOMPARE(shop->code()->text(), text);
        }
    }

    void closesBracketsAndIndentsInsideThem() {
        startWith("");
        type("with t as (");
        press(Qt::Key_Return);
        type("1");
        QCOMPARE(shop->code()->text(), "with t as (\n    1\n)");
    }

    void takesJapaneseInput() {
        startWith("select 1 as ");
        QInputMethodEvent composing("うりあげ", {});
        QCoreApplication::sendEvent(shop->code(), &composing);
        QInputMethodEvent commit;
        commit.setCommitString("売上");
        QCoreApplication::sendEvent(shop->code(), &commit);
        QTRY_COMPARE(shop->compiled()->text(), "select 1 as 売上");
    }

    void togglesComments() {
        startWith("select 1\nfrom {{ ref('products') }}");
        press(Qt::Key_A, Qt::ControlModifier);
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(shop->code()->text(), "-- select 1\n{# from {{ ref('products') }} #}");
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(shop->code()->text(), "select 1\nfrom {{ ref('products') }}");
    }

    void findsAndReplacesAsOneStep() {
        startWith("a, 売 A, ab");
        press(Qt::Key_H, Qt::ControlModifier);
        type("a");
        QVERIFY(visibleText(shop->window.get()).contains("1 of 3"));
        press(Qt::Key_Return);
        QCOMPARE(shop->code()->selectedText(), "A");
        click(shop->parts().editors->findBar(), "W");
        fill(shop->window.get(), "replacement", "a + a");
        click(shop->window.get(), "Replace all");
        QCOMPARE(shop->code()->text(), "a + a, 売 a + a, ab");
        press(Qt::Key_Escape);
        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(shop->code()->text(), "a, 売 A, ab");
    }

    void replacesOneMatchAndGoesToTheNext() {
        startWith("a, b, a");
        press(Qt::Key_H, Qt::ControlModifier);
        type("a");
        fill(shop->window.get(), "replacement", "aa");
        press(Qt::Key_Return);
        QCOMPARE(shop->code()->text(), "aa, b, a");
        QCOMPARE(shop->code()->position(), 8);
    }

    void completesRefsAndColumns() {
        startWith("");
        type("select  from {{ ref('stg");
        QTRY_COMPARE(offered(), QStringList{"stg_sales"});
        press(Qt::Key_Tab);
        QCOMPARE(shop->code()->text(), "select  from {{ ref('stg_sales') }}");
        shop->code()->goTo({1, 8});
        type("sol");
        QTRY_COMPARE(offered(), QStringList{"sold_at"});
        press(Qt::Key_Tab);
        QVERIFY(shop->code()->text().startsWith("select sold_at from"));
    }

    void goesToDefinitions() {
        shop->clickText(shop->code(), "label()", Qt::ControlModifier);
        QCOMPARE(shop->file(), "macros/label.sql");
        press(Qt::Key_W, Qt::ControlModifier);
        shop->clickText(shop->code(), "products");
        press(Qt::Key_F12);
        QCOMPARE(shop->parts().bridge.currentModel(), "model.shop.products");
    }

    void opensFilesByListNameAndSearch() {
        clickRow(child<QListView>(shop->window.get(), "models"), "products");
        QCOMPARE(shop->file(), "models/products.sql");
        shop->openFile("sts.y:4");
        QCOMPARE(shop->file(), "models/stg_sales.yml");
        QTRY_COMPARE(shop->code()->lineOf(shop->code()->position()), 3);
        press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        type("endmacro");
        clickRow(child<ItemList>(shop->window.get(), "hits"), "{% macro label() %}'shop'{% endmacro %}");
        QCOMPARE(shop->file(), "macros/label.sql");
    }

    void underlinesAndListsErrors() {
        startWith("select '売上'\nfrom {{ ref('nowhere') }}");
        const int call = static_cast<int>(shop->code()->bytes().find("ref"));
        QTRY_VERIFY(shop->code()->isMarked(CodeView::Error, call));
        QVERIFY(!shop->code()->isMarked(CodeView::Error, 0));
        press(Qt::Key_5, Qt::AltModifier);
        auto* problems = child<ItemList>(shop->window.get(), "problems");
        QCOMPARE(rowsOf(problems).filter("nowhere").size(), 1);
        clickRow(problems, rowsOf(problems).filter("nowhere")[0]);
        QTRY_COMPARE(shop->code()->position(), call);
    }
};

DAYBOOK_UI_TEST(EditorTest)
#include "editor_test.moc"
