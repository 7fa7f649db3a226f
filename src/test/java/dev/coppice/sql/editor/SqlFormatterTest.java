package dev.coppice.sql.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.Names;
import dev.coppice.sql.parse.SqlTokens;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.SqlCorpus;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlFormatterTest {
    @Test
    void laysOutAQueryAndKeepsItsComments() {
        assertThat(SqlFormatter.format("""
                # Top tags
                with recent as (select date,tags from my-project.d.posts where score>-1 and tags like'%sql%' and id in(select id from d.kept)),
                none as(select array<struct<a int64>>[] x) select tag,count(*)n, -- per tag
                /* big */ case when count(*)>=100 then 'a very common tag' else 'a rare one' end,
                sum(count(*))over(partition by substr(tag,1,1) order by tag rows between unbounded preceding and current row)
                from recent r,unnest(split(r.tags,'|'))tag left join d.tags using(tag)
                -- one row each
                group by 1 union all select a[offset(0)]>>1,- -1,(select 1),2 order by n desc limit 10""")).isEqualTo("""
                # Top tags
                WITH recent AS (
                  SELECT
                    date,
                    tags
                  FROM my-project.d.posts
                  WHERE score > -1
                    AND tags LIKE '%sql%'
                    AND id IN (SELECT id FROM d.kept)
                ),
                none AS (
                  SELECT ARRAY<STRUCT<a INT64>>[] x
                )
                SELECT
                  tag,
                  COUNT(*) n, -- per tag
                  /* big */
                  CASE
                    WHEN COUNT(*) >= 100 THEN 'a very common tag'
                    ELSE 'a rare one'
                  END,
                  SUM(COUNT(*)) OVER (
                    PARTITION BY SUBSTR(tag, 1, 1)
                    ORDER BY tag
                    ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
                  )
                FROM recent r, UNNEST(SPLIT(r.tags, '|')) tag
                LEFT JOIN d.tags USING (tag)
                -- one row each
                GROUP BY 1
                UNION ALL
                SELECT
                  a[OFFSET(0)] >> 1,
                  - -1,
                  (SELECT 1),
                  2
                ORDER BY n DESC
                LIMIT 10
                """);
    }

    @Test
    void laysOutAScript() {
        assertThat(SqlFormatter.format("""
                declare n int64 default 0;create table d.t partition by date(at_time) cluster by id as select * from d.s;
                while n<3 do if n=1 then update d.t set id=id+1,note='changed in the loop' where true;else select n;end if;set n=n+1;end while;""")).isEqualTo("""
                DECLARE n INT64 DEFAULT 0;

                CREATE TABLE d.t
                PARTITION BY DATE(at_time)
                CLUSTER BY id AS
                SELECT *
                FROM d.s;

                WHILE n < 3 DO
                  IF n = 1 THEN
                    UPDATE d.t
                    SET id = id + 1, note = 'changed in the loop'
                    WHERE TRUE;
                  ELSE
                    SELECT n;
                  END IF;
                  SET n = n + 1;
                END WHILE;
                """);
    }

    @Test
    void raisesDatePartsButNotColumnsOfTheSameName() {
        assertThat(SqlFormatter.format("select date_trunc(day, month) - extract(day from day)"))
                .isEqualTo("SELECT DATE_TRUNC(day, MONTH) - EXTRACT(DAY FROM day)\n");
    }

    @Test
    void refusesASyntaxError() {
        assertThatThrownBy(() -> SqlFormatter.format("SELECT (1")).hasMessageContaining("Syntax error");
    }

    @Test
    void changesNoTokenOfAnyTestedStatementAndThenNothingAtAll() {
        for (String sql : validStatements()) {
            String formatted = SqlFormatter.format(sql);
            assertThat(tokens(formatted)).as(formatted).isEqualTo(tokens(sql));
            assertThat(SqlFormatter.format(formatted)).isEqualTo(formatted);
        }
    }

    private static List<String> validStatements() {
        return SqlCorpus.files("").stream()
                .flatMap(List::stream)
                .filter(each -> !each.facts().containsKey("error"))
                .map(SqlCase::sql)
                .toList();
    }

    private static List<String> tokens(String sql) {
        return SqlTokens.of(sql).stream()
                .map(token -> Names.fold(token.getText().strip()))
                .toList();
    }
}
