package dev.coppice.sql.editor;

import dev.coppice.common.Names;
import dev.coppice.sql.analysis.VisibleNames;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.editor.Suggestion.Kind;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.type.ScalarType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Suggests what could replace the word before a cursor. The text need not be valid.
 *
 * @param start where that word starts
 * @param suggestions those that begin with it, in any letter case, the likeliest kinds first
 */
public record Completion(int start, List<Suggestion> suggestions) {
    private static final int MAX_SUGGESTIONS = 500;

    /** Lists the names that may follow a path in a table's name. */
    public interface TableNames {
        /** For no path, projects, datasets and the default dataset's tables. For an unknown path, nothing. */
        List<String> under(List<String> path);
    }

    /** Offsets count UTF-16 units, as JavaScript's do. */
    public static Completion at(String text, int cursor, Environment environment, TableNames tables) {
        CursorContext place = new CursorContext(text, Math.max(0, Math.min(cursor, text.length())));
        if (place.isInsideText()) {
            return new Completion(cursor, List.of());
        }
        String typed = place.typed();
        int dot = typed.lastIndexOf('.');
        int wordStart = Math.max(dot, typed.lastIndexOf('`')) + 1;
        String word = typed.substring(wordStart);
        String path = typed.substring(0, Math.max(0, dot));
        boolean inBackticks =
                typed.chars().filter(character -> character == '`').count() % 2 == 1;
        UnaryOperator<String> quote = inBackticks ? UnaryOperator.identity() : Names::quoteIfNeeded;
        VisibleNames names = place.visibleNames(environment);
        Stream<Suggestion> all = place.wantsTable()
                ? Stream.concat(
                        tables(place, path, tables, quote),
                        path.isEmpty() ? Stream.empty() : columns(names.membersOf(path), quote))
                : path.isEmpty()
                        ? Stream.of(columns(names.names(), quote), functions(""), keywords())
                                .flatMap(Function.identity())
                        : Stream.concat(columns(names.membersOf(path), quote), functions(path));
        return new Completion(
                place.cursor() - word.length(),
                all.filter(each -> each.text()
                                .regionMatches(true, each.text().startsWith("`") ? 1 : 0, word, 0, word.length()))
                        .distinct()
                        .limit(MAX_SUGGESTIONS)
                        .toList());
    }

    private static Stream<Suggestion> tables(
            CursorContext place, String path, TableNames tables, UnaryOperator<String> quote) {
        Stream<String> names = path.isEmpty()
                ? Stream.concat(place.withTables().stream(), tables.under(List.of()).stream())
                : tables.under(Names.split(path.replace("`", ""))).stream();
        return names.map(name -> new Suggestion(quote.apply(name), Kind.TABLE, ""));
    }

    private static Stream<Suggestion> columns(List<VisibleNames.Name> names, UnaryOperator<String> quote) {
        return names.stream()
                .map(name -> name.type() == null
                        ? new Suggestion(quote.apply(name.text()), Kind.ALIAS, "")
                        : new Suggestion(
                                quote.apply(name.text()),
                                Kind.COLUMN,
                                name.type().sql()));
    }

    private static Stream<Suggestion> functions(String path) {
        String prefix = path.isEmpty() || path.equalsIgnoreCase("SAFE") ? "" : path.toUpperCase(Locale.ROOT) + ".";
        return Functions.families().stream()
                .flatMap(family -> family.functions().stream())
                .filter(function ->
                        !function.name().startsWith("$") && function.name().startsWith(prefix))
                .sorted(Comparator.comparing(SqlFunction::name))
                .map(function -> new Suggestion(function.name().substring(prefix.length()), Kind.FUNCTION, ""));
    }

    private static Stream<Suggestion> keywords() {
        Stream<String> words = IntStream.rangeClosed(1, GoogleSqlLexer.VOCABULARY.getMaxTokenType())
                .mapToObj(GoogleSqlLexer.VOCABULARY::getLiteralName)
                .filter(literal -> literal != null && Character.isLetter(literal.charAt(1)))
                .map(literal -> literal.substring(1, literal.length() - 1));
        return Stream.concat(words, Arrays.stream(ScalarType.values()).map(ScalarType::name))
                .sorted()
                .map(word -> new Suggestion(word, Kind.KEYWORD, ""));
    }
}
