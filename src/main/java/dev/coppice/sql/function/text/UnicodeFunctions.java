package dev.coppice.sql.function.text;

import com.google.common.base.Ascii;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Collation;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** This family works on letter case, normal forms and code points. */
public final class UnicodeFunctions extends TextFamily {
    private static final String BEYOND_ASCII = "CASE WHEN strlen($1) <> length($1) THEN $java ELSE ";
    private static final List<String> JSON_SCOPES = List.of("JSON_VALUES", "JSON_KEYS", "JSON_KEYS_AND_VALUES");

    public UnicodeFunctions() {
        super("Letters and code points");
    }

    @Override
    protected void declare() {
        letterCase();
        codePoints();
        collation();
        Parameter<Normalizer.Form> form = keyword("NORMALIZE_MODE", "mode", List.of(Normalizer.Form.values()))
                .orElse(Normalizer.Form.NFC)
                .as(Normalizer.Form::valueOf);
        scalar("NORMALIZE", takes(STRING, form).returns(STRING).java(Normalizer::normalize));
        scalar("NORMALIZE_AND_CASEFOLD", takes(STRING, form).returns(STRING).java(Letters::normalizeAndFold));
        scalar("SOUNDEX", takes(STRING).returns(STRING).java(Letters::soundex));
        scalar(
                        "CONTAINS_SUBSTR",
                        takes(ANY, STRING.constant(), STRING.option("json_scope", JSON_SCOPES.get(0)))
                                .returns(BOOL)
                                .checking(UnicodeFunctions::checkSearch)
                                .template(UnicodeFunctions::searchSql)
                                .javaOverArguments(UnicodeFunctions::search))
                .with(ValueTest.HAS_PART);
    }

    private void collation() {
        scalar(
                Collation.FUNCTION,
                takes(STRING, STRING.constant()).returns(STRING).rewrite((call, context) -> {
                    String name = call.constant(1, String.class)
                            .orElseThrow(() -> CoppiceException.invalidQuery(
                                    "The second argument of COLLATE() must be a string literal"));
                    if (!name.isEmpty() && !name.equals("und:ci")) {
                        throw CoppiceException.invalidQuery(
                                "Collation '" + name + "' in collate function is not supported.");
                    }
                    return name.isEmpty()
                            ? call.argument(0)
                            : new Expr.Call(Collation.FUNCTION, call.arguments(), call.type());
                }));
        scalar(
                        Collation.KEY,
                        takes(STRING)
                                .returns(STRING)
                                .sql("icu_sort_key($java, 'und')")
                                .java(UnicodeFunctions::fold)
                                .notOnSpark())
                .labelled("function COLLATE");
    }

    private void letterCase() {
        // DuckDB maps one code point to one. In lower case, only two letters need more than that.
        scalar(
                        "LOWER",
                        takes(STRING)
                                .returns(STRING)
                                .sql("CASE WHEN contains($1, 'İ') OR contains($1, 'Σ') THEN $java ELSE lower($1) END")
                                .spark(inAscii("lower($1)"))
                                .java(text -> text.toLowerCase(Locale.ROOT)),
                        takes(OCTETS).returns(BYTES).java(text -> toBytes(Ascii.toLowerCase(text))))
                .with(Trait.NEVER_FAILS, ValueGrowth.COPIES);
        scalar(
                        "UPPER",
                        takes(STRING)
                                .returns(STRING)
                                .sql(BEYOND_ASCII + "upper($1) END")
                                .spark(inAscii("upper($1)"))
                                .java(text -> text.toUpperCase(Locale.ROOT)),
                        takes(OCTETS).returns(BYTES).java(text -> toBytes(Ascii.toUpperCase(text))))
                .with(Trait.NEVER_FAILS, ValueGrowth.COPIES);
        scalar(
                "INITCAP",
                takes(STRING, STRING.orElse(Letters.WORD_DELIMITERS))
                        .returns(STRING)
                        .java(Letters::capitalize));
    }

    /** Spark goes by another version of Unicode than Java may. */
    private static String inAscii(String sql) {
        return "CASE WHEN octet_length($1) <> length($1) THEN $java ELSE " + sql + " END";
    }

    private void codePoints() {
        scalar(
                "UNICODE",
                takes(STRING)
                        .returns(INT64)
                        .sql("CASE WHEN $1 = '' THEN 0 ELSE unicode($1) END")
                        .java(UnicodeFunctions::firstPoint));
        scalar(
                "ASCII",
                takes(STRING)
                        .returns(INT64)
                        .sql("CASE WHEN unicode($1) > 127 THEN $java WHEN $1 = '' THEN 0 ELSE unicode($1) END")
                        .java(UnicodeFunctions::firstAscii),
                takes(OCTETS).returns(INT64).java(UnicodeFunctions::firstPoint));
        textual(
                "TO_CODE_POINTS",
                text -> takes(text)
                        .returns(arrayOf(INT64))
                        .java(whole -> whole.codePoints().asLongStream().boxed().toList()));
        scalar("CHR", takes(INT64).returns(STRING).java(point -> toText(Values.list(point))));
        scalar("CODE_POINTS_TO_STRING", takes(arrayOf(INT64)).returns(STRING).java(UnicodeFunctions::toText));
        scalar(
                "CODE_POINTS_TO_BYTES",
                takes(arrayOf(INT64))
                        .returns(BYTES)
                        .java(points -> join(points, point -> point <= 0xff, "Invalid ASCII value "))
                        .converting(TextFamily::toBytes));
    }

    private static int firstPoint(String text) {
        return text.isEmpty() ? 0 : text.codePointAt(0);
    }

    private static int firstAscii(String text) {
        if (firstPoint(text) > Ascii.MAX) {
            throw CoppiceException.invalidQuery("Argument to ASCII is not a structurally valid ASCII string: " + text);
        }
        return firstPoint(text);
    }

    private static @Nullable String toText(List<@Nullable Object> points) {
        return join(
                points,
                point -> point < Character.MIN_SURROGATE
                        || (point > Character.MAX_SURROGATE && point <= Character.MAX_CODE_POINT),
                "Invalid codepoint ");
    }

    private static @Nullable String join(List<@Nullable Object> points, LongPredicate isValid, String complaint) {
        StringBuilder text = new StringBuilder();
        for (Object element : points) {
            if (!(element instanceof Long point)) {
                return null;
            }
            if (point < 0 || !isValid.test(point)) {
                throw CoppiceException.invalidQuery(complaint + point);
            }
            text.appendCodePoint(point.intValue());
        }
        return text.toString();
    }

    private static void checkSearch(BoundCall call) {
        if (call.argument(1).equals(Literal.nullOf(ScalarType.STRING))) {
            throw CoppiceException.invalidQuery("The second argument of CONTAINS_SUBSTR must not be NULL");
        }
        if (call.constant(2, String.class).filter(JSON_SCOPES::contains).isEmpty()) {
            throw CoppiceException.invalidQuery("The json_scope of CONTAINS_SUBSTR must be one of " + JSON_SCOPES);
        }
    }

    private static Template searchSql(BoundCall call) {
        return call.constant(1, String.class)
                .filter(sought -> call.argumentType(0) == ScalarType.STRING)
                .map(sought -> Template.of(BEYOND_ASCII + "contains(lower($1), $x1) END", Literal.of(fold(sought))))
                .orElse(Template.JAVA);
    }

    /** TRUE if any part has the text; otherwise NULL if any part is NULL. */
    private static @Nullable Boolean search(Arguments arguments) {
        String sought = fold(arguments.get(1, STRING));
        List<@Nullable String> texts = new ArrayList<>();
        collect(arguments.type(0), arguments.value(0), arguments.get(2, STRING), texts);
        if (texts.stream().anyMatch(text -> text != null && fold(text).contains(sought))) {
            return true;
        }
        return texts.contains(null) ? null : false;
    }

    private static void collect(Type type, @Nullable Object value, String scope, List<@Nullable String> texts) {
        if (value == null) {
            texts.add(null);
        } else if (type instanceof ArrayType array) {
            Values.parts(value).forEach(element -> collect(array.element(), element, scope, texts));
        } else if (type instanceof StructType struct) {
            IntStream.range(0, struct.fields().size())
                    .forEach(i -> collect(struct.typeAt(i), Values.parts(value).get(i), scope, texts));
        } else if (type == ScalarType.JSON) {
            textsIn(JsonText.parse((String) value), scope).forEach(texts::add);
        } else {
            texts.add(ValueText.format(type, value));
        }
    }

    private static Stream<String> textsIn(JsonNode json, String scope) {
        if (!json.isContainer()) {
            return scope.contains("VALUES") && !json.isNull() ? Stream.of(json.asString()) : Stream.of();
        }
        return Stream.concat(
                scope.contains("KEYS") ? json.propertyNames().stream() : Stream.of(),
                json.valueStream().flatMap(child -> textsIn(child, scope)));
    }

    private static String fold(String text) {
        return Letters.normalizeAndFold(text, Normalizer.Form.NFKC);
    }
}
