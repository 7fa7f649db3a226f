package dev.coppice.sql.function.text;

import com.google.common.base.CharMatcher;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;

/** This family measures, cuts, joins and searches strings and bytes. */
public final class StringFunctions extends TextFamily {
    /** DuckDB refuses larger positions and lengths. */
    private static final String UNUSUAL_LENGTH = " NOT BETWEEN 0 AND 1000000000";

    public StringFunctions() {
        super("Strings and bytes");
    }

    @Override
    protected void declare() {
        scalar(
                        "LENGTH",
                        takes(STRING).returns(INT64).portable("length($1)"),
                        takes(BYTES).returns(INT64).portable("octet_length($1)"))
                .with(Trait.NEVER_FAILS, ValueGrowth.READS);
        scalar("CHAR_LENGTH", takes(STRING).returns(INT64).portable("length($1)"))
                .alias("CHARACTER_LENGTH")
                .with(ValueGrowth.READS);
        scalar(
                        "BYTE_LENGTH",
                        takes(STRING).returns(INT64).sql("strlen($1)").spark("octet_length($1)"),
                        takes(BYTES).returns(INT64).portable("octet_length($1)"))
                .alias("OCTET_LENGTH")
                .with(ValueGrowth.READS);
        concat();
        cutting();
        searching();
        editing();
        trim("TRIM", true, true);
        trim("LTRIM", true, false);
        trim("RTRIM", false, true);
    }

    private void concat() {

        scalar(
                        "CONCAT",
                        takes(STRING, STRING.repeated())
                                .returns(STRING)
                                .sql(StringFunctions::concatSql)
                                .spark(call -> call.joinedBy(" || ")),
                        takes(BYTES, BYTES.repeated()).returns(BYTES).portable(call -> call.joinedBy(" || ")),
                        takes(PRINTABLE, PRINTABLE.repeated())
                                .returns(STRING)
                                .rewrite((call, context) -> new Expr.Call(
                                        "CONCAT",
                                        call.arguments().stream()
                                                .map(argument ->
                                                        context.zone().cast(argument, ScalarType.STRING, false))
                                                .toList(),
                                        call.type())))
                .with(ValueGrowth.JOINS);
    }

    /** Each link of a chain copies all that came before it, but DuckDB's concat skips a NULL. */
    private static String concatSql(BoundCall call) {
        int count = call.arguments().size();
        return count < 5 || count > 32
                ? call.joinedBy(" || ")
                : "CASE WHEN " + call.marks(1, " IS NULL OR ") + " IS NULL THEN NULL ELSE concat($*) END";
    }

    private void cutting() {
        textual(
                        "SUBSTR",
                        text -> takes(text, INT64, INT64.orElse((long) Integer.MAX_VALUE))
                                .returns(text)
                                .java(Strings::substring),
                        overload -> overload.sql(StringFunctions::substringSql)
                                .spark(call -> isPlainPosition(call, 1) && isPlainPosition(call, 2)
                                        ? "substr($1, CAST($2 AS INT), CAST($3 AS INT))"
                                        : "$java"))
                .alias("SUBSTRING")
                .with(Transform.SUBSTRING, ValueGrowth.CUTS);
        textual(
                        "LEFT",
                        text -> takes(text, INT64).returns(text).java(Strings::left),
                        "CASE WHEN $2" + UNUSUAL_LENGTH + " THEN $java ELSE left($1, $2) END")
                .with(Transform.PREFIX, ValueGrowth.CUTS);
        textual(
                        "RIGHT",
                        text -> takes(text, INT64).returns(text).java(Strings::right),
                        "CASE WHEN $2" + UNUSUAL_LENGTH + " THEN $java ELSE right($1, $2) END")
                .with(ValueGrowth.CUTS);
        textual(
                        "SPLIT",
                        text -> takes(text, text.type() == ScalarType.STRING ? text.orElse(",") : text)
                                .returns(arrayOf(text))
                                .java(Strings::split),
                        "CASE WHEN $2 IS NOT NULL THEN string_split($1, $2) END")
                .with(ValueGrowth.SPLITS);
    }

    private static String substringSql(BoundCall call) {
        if (isPlainPosition(call, 1) && isPlainPosition(call, 2)) {
            return "substr($1, $2, $3)";
        }
        return "CASE WHEN $2 > 2147483647 OR $3 NOT BETWEEN 0 AND 2147483647 THEN $java ELSE substr($1, "
                + "CASE WHEN $2 = 0 THEN 1 WHEN $2 < 0 THEN greatest(length($1) + $2 + 1, 1) ELSE $2 END, $3) END";
    }

    private static boolean isPlainPosition(BoundCall call, int index) {
        return call.constant(index, Long.class)
                .filter(value -> value > 0 && value <= Integer.MAX_VALUE)
                .isPresent();
    }

    private void searching() {
        textual(
                        "STARTS_WITH",
                        text -> takes(text, text).returns(BOOL).java(String::startsWith),
                        overload -> overload.sql("starts_with($1, $2)").spark("startswith($1, $2)"))
                .with(Trait.NEVER_FAILS, Trait.STRICT, ValueTest.HAS_PREFIX, ValueGrowth.READS);
        textual(
                        "ENDS_WITH",
                        text -> takes(text, text).returns(BOOL).java(String::endsWith),
                        overload -> overload.sql("ends_with($1, $2)").spark("endswith($1, $2)"))
                .with(Trait.NEVER_FAILS, ValueTest.HAS_PART, ValueGrowth.READS);
        textual(
                        "STRPOS",
                        text -> takes(text, text)
                                .returns(INT64)
                                .java((whole, sought) -> Strings.find(whole, sought, 1, 1)),
                        overload -> overload.portable("instr($1, $2)"))
                .with(ValueGrowth.READS);
        textual(
                        "INSTR",
                        text -> takes(text, text, INT64.orElse(1L), INT64.orElse(1L))
                                .returns(INT64)
                                .java(Strings::find),
                        "CASE WHEN $3 = 1 AND $4 = 1 THEN instr($1, $2) ELSE $java END")
                .with(ValueGrowth.READS);
        textual(
                "EDIT_DISTANCE",
                text -> takes(text, text, INT64.option("max_distance", Long.MAX_VALUE))
                        .returns(INT64)
                        .java(Strings::editDistance));
    }

    private void editing() {
        textual("REPLACE", text -> takes(text, text, text).returns(text).java(Strings::replace), "replace($1, $2, $3)")
                .with(ValueGrowth.REPLACES);
        textual(
                "TRANSLATE",
                text -> takes(text, text, text).returns(text).java(Strings::translate),
                overload -> overload.sql(StringFunctions::translateSql));
        textual("REPEAT", text -> takes(text, INT64).returns(text).java(Strings::repeat))
                .with(ValueGrowth.INFLATES);
        // Beyond ASCII, DuckDB keeps combining marks with their letters.
        textual(
                        "REVERSE",
                        text -> takes(text)
                                .returns(text)
                                .java(whole ->
                                        new StringBuilder(whole).reverse().toString()),
                        "CASE WHEN strlen($1) <> length($1) THEN $java ELSE reverse($1) END")
                .with(ValueGrowth.COPIES);
        String unusual = "CASE WHEN $2 NOT BETWEEN 0 AND 100000 OR $3 = '' THEN $java ELSE ";
        textual(
                        "LPAD",
                        text -> takes(text, INT64, orElse(text, " "))
                                .returns(text)
                                .java((whole, length, pattern) ->
                                        Strings.padding(whole, length, pattern) + Strings.left(whole, length)),
                        unusual + "lpad($1, CAST($2 AS INTEGER), $3) END")
                .with(ValueGrowth.PADS);
        textual(
                        "RPAD",
                        text -> takes(text, INT64, orElse(text, " "))
                                .returns(text)
                                .java((whole, length, pattern) -> {
                                    String padding = Strings.padding(whole, length, pattern);
                                    return Strings.left(whole, length) + padding;
                                }),
                        unusual + "rpad($1, CAST($2 AS INTEGER), $3) END")
                .with(ValueGrowth.PADS);
    }

    /** Only Java refuses a character that is listed twice. Targets in ASCII cannot make the text grow. */
    private static String translateSql(BoundCall call) {
        boolean isValid = call.constant(1, String.class)
                .filter(sources -> sources.codePoints().distinct().count() == Strings.length(sources))
                .isPresent();
        return isValid
                        && call.constant(2, String.class)
                                .filter(CharMatcher.ascii()::matchesAllOf)
                                .isPresent()
                ? "translate($1, $2, $3)"
                : "$java";
    }

    private void trim(String name, boolean leading, boolean trailing) {
        // DuckDB is quick to trim spaces of any width, and slow to trim a set. These are the rest of the white space.
        String breaks = " IN (9, 10, 11, 12, 13, 133, 8232, 8233)";
        String hasMore = (leading ? "unicode(t)" + breaks : "false") + " OR "
                + (trailing ? "unicode(right(t, 1))" + breaks : "false");
        String visible = " BETWEEN 33 AND 126";
        String hasNone = (leading ? "unicode($1)" + visible : "true") + " AND "
                + (trailing ? "unicode(right($1, 1))" + visible : "true");
        Template whitespace = Template.of(
                "CASE WHEN " + hasNone + " THEN $1 ELSE invoke(lambda t: CASE WHEN " + hasMore + " THEN " + name
                        + "(t, $x1) ELSE t END, " + name + "($1)) END",
                Literal.of(Letters.WHITESPACE));
        scalar(
                        name,
                        takes(STRING, STRING.optional())
                                .returns(STRING)
                                .template(call ->
                                        call.arguments().size() == 1 ? whitespace : Template.of(name + "($1, $2)"))
                                .javaOverArguments(row -> Strings.trim(
                                        row.get(0, STRING),
                                        row.size() == 1 ? Letters.WHITESPACE : row.get(1, STRING),
                                        leading,
                                        trailing)),
                        takes(OCTETS, OCTETS)
                                .returns(BYTES)
                                .java((text, unwanted) -> toBytes(Strings.trim(text, unwanted, leading, trailing))))
                .with(ValueGrowth.COPIES);
    }
}
