package dev.coppice.sql.statement;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LayoutContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads PARTITION BY and CLUSTER BY. */
record LayoutAnalyzer(StatementAnalysis analysis) {
    private static final String FORMS = "PARTITION BY expression must be _PARTITIONDATE, DATE(_PARTITIONTIME), "
            + "DATE(<timestamp_column>), DATE(<datetime_column>), DATETIME_TRUNC(<datetime_column>, "
            + "DAY/HOUR/MONTH/YEAR), a DATE column, TIMESTAMP_TRUNC(<timestamp_column>, DAY/HOUR/MONTH/YEAR), "
            + "DATE_TRUNC(<date_column>, MONTH/YEAR), or RANGE_BUCKET(<int64_column>, GENERATE_ARRAY(<int64_value>, "
            + "<int64_value>[, <int64_value>]))";

    /** A PARTITION BY form, and the types of column that it takes. */
    private record Form(LayoutSpec spec, ParserRuleContext column, Set<Type> types) {}

    Layout layout(LayoutContext node, Schema schema) {
        if (node.partition != null) {
            Form form = form(node.partition);
            String name = form.spec.partitionColumn();
            Type type = name.isEmpty()
                    ? ScalarType.TIMESTAMP
                    : find(name, form.column, schema).type();
            if (!form.types.contains(type)) {
                throw Syntax.error(node.partition, FORMS);
            }
        }
        for (IdentifierContext name : node.identifier()) {
            Type type = find(Syntax.name(name), name, schema).type();
            if (!Layout.canClusterBy(type)) {
                throw Syntax.error(
                        name,
                        "CLUSTER BY expression must be a column of a type that can be clustered, but type is "
                                + type.sql());
            }
        }
        LayoutSpec spec = spec(node);
        return spec.equals(LayoutSpec.PLAIN) ? Layout.PLAIN : Syntax.at(node, () -> spec.resolve(schema));
    }

    /** By names alone, for a table whose columns are not known yet. */
    LayoutSpec spec(LayoutContext node) {
        return (node.partition == null ? LayoutSpec.PLAIN : form(node.partition).spec)
                .clusteredBy(Syntax.names(node.identifier()));
    }

    private Form form(ExpressionContext node) {
        FunctionCallContext call = Nodes.only(node, FunctionCallContext.class);
        if (call == null) {
            return nameOf(node).equalsIgnoreCase("_PARTITIONDATE")
                    ? new Form(LayoutSpec.byTime("", Granularity.DAY), node, Set.of(ScalarType.TIMESTAMP))
                    : new Form(LayoutSpec.byTime(nameOf(node), Granularity.DAY), node, Set.of(ScalarType.DATE));
        }
        List<ArgumentContext> arguments = call.argument();
        return switch (functionOf(call) + "/" + arguments.size()) {
            case "DATE/1" -> byTime(arguments.get(0), Granularity.DAY, ScalarType.TIMESTAMP, ScalarType.DATETIME);
            case "DATE_TRUNC/2" ->
                byTime(
                        arguments.get(0),
                        granularity(arguments.get(1)),
                        ScalarType.DATE,
                        ScalarType.TIMESTAMP,
                        ScalarType.DATETIME);
            case "TIMESTAMP_TRUNC/2" -> byTime(arguments.get(0), granularity(arguments.get(1)), ScalarType.TIMESTAMP);
            case "DATETIME_TRUNC/2" -> byTime(arguments.get(0), granularity(arguments.get(1)), ScalarType.DATETIME);
            case "RANGE_BUCKET/2" -> byRange(arguments.get(0), arguments.get(1));
            default -> throw Syntax.error(node, FORMS);
        };
    }

    private static Form byTime(ArgumentContext column, Granularity granularity, Type... types) {
        String name = nameOf(column);
        boolean ingestion = name.equalsIgnoreCase(Column.PARTITION_TIME.name());
        return new Form(LayoutSpec.byTime(ingestion ? "" : name, granularity), column, Set.of(types));
    }

    private Form byRange(ArgumentContext column, ArgumentContext boundaries) {
        FunctionCallContext call = Nodes.only(boundaries, FunctionCallContext.class);
        if (call == null
                || !functionOf(call).equals("GENERATE_ARRAY")
                || call.argument().size() < 2
                || call.argument().size() > 3) {
            throw Syntax.error(boundaries, FORMS);
        }
        List<Long> numbers = call.argument().stream().map(this::integer).toList();
        long interval = numbers.size() == 3 ? numbers.get(2) : 1;
        LayoutSpec spec =
                Syntax.at(call, () -> LayoutSpec.byRange(nameOf(column), numbers.get(0), numbers.get(1), interval));
        return new Form(spec, column, Set.of(ScalarType.INT64));
    }

    private long integer(ArgumentContext node) {
        if (node.expression() != null
                && analysis.constant(node.expression(), "PARTITION BY").value() instanceof Long number) {
            return number;
        }
        throw Syntax.error(node, FORMS);
    }

    private static Granularity granularity(ArgumentContext node) {
        return Arrays.stream(Granularity.values())
                .filter(granularity -> granularity.name().equalsIgnoreCase(nameOf(node)))
                .findFirst()
                .orElseThrow(() -> Syntax.error(node, FORMS));
    }

    private static Column find(String name, ParserRuleContext node, Schema schema) {
        return schema.column(name).orElseThrow(() -> Syntax.error(node, "Unrecognized name: " + name));
    }

    private static String functionOf(FunctionCallContext call) {
        return call.functionName().getText().toUpperCase(Locale.ROOT);
    }

    private static String nameOf(ParserRuleContext node) {
        IdentifierContext identifier = Nodes.only(node, IdentifierContext.class);
        if (identifier == null) {
            throw Syntax.error(node, FORMS);
        }
        return Syntax.name(identifier);
    }
}
