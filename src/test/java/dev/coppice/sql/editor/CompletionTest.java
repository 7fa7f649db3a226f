package dev.coppice.sql.editor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.sql.analysis.FixedEnvironment;
import dev.coppice.sql.analysis.scope.Environment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    private static final Environment TABLES = new FixedEnvironment()
            .withTable("orders", "id INT64, `order` STRING, lines ARRAY<STRUCT<item STRING, n INT64>>")
            .withTable("status", "id INT64, status STRING")
            .withTable("people", "id INT64, home STRUCT<city STRING>");

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '~', textBlock = """
            SELECT ^ FROM orders o -> id `order` lines o
            SELECT 1; SELECT id, SUM(ho^ FROM people; SELECT * FROM orders -> home
            SELECT p.^ FROM orders JOIN people p ON p.id = -> id home
            SELECT * FROM orders JOIN people p ON p.home.^ -> city
            SELECT * FROM orders o, UNNEST(o.l^ -> lines
            SELECT * FROM orders, UNNEST(lines) AS line WHERE 1-line.^ -> item n
            SELECT (SELECT i^ FROM o.lines) FROM orders o -> item id
            SELECT id FROM orders UNION ALL SELECT ^ FROM people -> id home people
            WITH a AS (SELECT 1 AS one), b AS (SELECT ^ FROM a) SELECT -> one a
            WITH a AS (SELECT 1 AS one) SELECT * FROM (SELECT one AS uno FROM a) GROUP BY ^ -> uno
            WITH recent AS (SELECT 1) SELECT * FROM ^ -> recent d
            SELECT * FROM `my-project.d.pe^` -> people
            SELECT * FROM orders, d.^ -> orders people
            SELECT status.^ FROM `d.status` -> id status
            SELECT `d.status`.^ FROM `d.status` -> id status
            UPDATE people SET id = h^ -> home
            SELECT '😀' FROM people WHERE h^ -> home
            """)
    void offersWhatIsInScope(String marked, String expected) {
        assertThat(complete(marked).suggestions())
                .filteredOn(each -> each.kind() != Suggestion.Kind.FUNCTION && each.kind() != Suggestion.Kind.KEYWORD)
                .extracting(Suggestion::text)
                .containsExactly(expected.split(" "));
    }

    @Test
    void offersFunctionsAndKeywords() {
        Completion completion = complete("SELECT 1, cou^");
        assertThat(completion.start()).isEqualTo(10);
        assertThat(completion.suggestions()).extracting(Suggestion::text).containsExactly("COUNT", "COUNTIF");
        assertThat(complete("SELECT 1 qual^").suggestions())
                .extracting(Suggestion::text)
                .containsExactly("QUALIFY");
    }

    @Test
    void offersNothingInAStringOrAComment() {
        assertThat(complete("SELECT 'co^' FROM orders").suggestions()).isEmpty();
        assertThat(complete("SELECT 1 -- co^").suggestions()).isEmpty();
    }

    private static Completion complete(String marked) {
        return Completion.at(
                marked.replace("^", ""),
                marked.indexOf('^'),
                TABLES,
                path -> path.isEmpty() ? List.of("d") : path.contains("d") ? List.of("orders", "people") : List.of());
    }
}
