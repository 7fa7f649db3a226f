package dev.coppice.sql.function.text;

import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.ValueGrowth;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** This family writes values as text, laid out by a format. */
public final class FormatFunctions extends Family {

    public FormatFunctions() {
        super("Formatting");
    }

    @Override
    protected void declare() {
        scalar(
                        "FORMAT",
                        takes(STRING, ANY.repeated())
                                .returns(STRING)
                                .template(PrintfSql::of)
                                .javaOverNulls(Printf::format))
                .with(ValueGrowth.INFLATES);
        Parameter<NumberPicture> picture = STRING.as(format -> NumberPicture.parse(format));
        for (Parameter<BigDecimal> exact : List.of(INT64.as(value -> BigDecimal.valueOf(value)), NUMERIC, BIGNUMERIC)) {
            scalar(
                            "$CAST_TO_STRING",
                            takes(exact, picture)
                                    .returns(STRING)
                                    .java((value, format) -> format.print(value, RoundingMode.HALF_UP)))
                    .labelled("function CAST");
        }
        scalar("$CAST_TO_STRING", takes(FLOAT64, picture).returns(STRING).java((value, format) -> format.print(value)));
    }
}
