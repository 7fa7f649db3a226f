package dev.coppice.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.editor.Completion;
import dev.coppice.sql.editor.SqlFormatter;
import dev.coppice.sql.parse.SqlTokens;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.antlr.v4.runtime.Token;
import org.junit.jupiter.api.Test;

/**
 * Damages the tested queries token by token. Each must then give rows or a user's error, and completion must work
 * anywhere in it. {@code -Dmutations=N} makes N from each query, and {@code -Dseed=N} makes others.
 */
class MutatedQueriesTest {
    private static final int MUTATIONS = Integer.getInteger("mutations", 20);

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Environment environment = new FixedEnvironment().withTable("t", "x INT64");
    private final List<String> faults = new ArrayList<>();
    private int answers;

    @Test
    void giveRowsOrAUsersError() {
        List<List<SqlCase>> files = SqlCorpus.files("query");
        List<List<String>> donors = files.stream()
                .flatMap(List::stream)
                .map(each -> words(each.sql()))
                .toList();
        for (List<SqlCase> file : files) {
            TestWarehouse warehouse = TestWarehouse.fresh();
            for (SqlCase each : file) {
                if (!each.hasExpectation()) {
                    warehouse.run(each.sql());
                }
                for (int i = 0; i < MUTATIONS && each.hasExpectation(); i++) {
                    check(mutate(words(each.sql()), pick(donors)), warehouse);
                }
            }
        }
        assertThat(faults).isEmpty();
        assertThat(answers).isGreaterThan(MUTATIONS * 5);
    }

    private void check(String sql, TestWarehouse warehouse) {
        try {
            Completion.at(sql, random.nextInt(sql.length() + 1), environment, path -> List.of());
            SqlFormatter.format(sql);
            warehouse.dryRun(sql);
            warehouse.runBriefly(sql);
            answers++;
        } catch (RuntimeException e) {
            if (!(e instanceof CoppiceException failure) || failure.reason() == Reason.INTERNAL_ERROR) {
                faults.add(sql + "\n  " + e + "\n");
            }
        }
    }

    private String mutate(List<String> original, List<String> donor) {
        List<String> words = new ArrayList<>(original);
        int place = random.nextInt(words.size());
        switch (random.nextInt(5)) {
            case 0 ->
                words.subList(place, Math.min(words.size(), place + 1 + random.nextInt(3)))
                        .clear();
            case 1 -> words.set(place, pick(original));
            case 2 ->
                words.set(
                        place, pick(List.of("NULL", "[]", "1", "''", "STRUCT()", "RAND()", "COUNT(*)", "(SELECT 1)")));
            case 3 -> Collections.swap(words, place, random.nextInt(words.size()));
            default -> {
                int start = random.nextInt(donor.size());
                words.addAll(place, donor.subList(start, Math.min(donor.size(), start + 1 + random.nextInt(4))));
            }
        }
        return String.join(" ", words);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String sql) {
        return SqlTokens.of(sql).stream()
                .filter(token -> token.getType() != Token.EOF)
                .map(Token::getText)
                .toList();
    }
}
