package dev.coppice.sql.statement;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Expirations;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.Rounding;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.StorageSettings;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OptionListContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OptionValueContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values of an OPTIONS list. Each is taken by name, and any that is left over is an error. */
final class Options {
    private static final Type LABELS = new ArrayType(
            StructType.of(new StructType.Field("", ScalarType.STRING), new StructType.Field("", ScalarType.STRING)));
    private static final Set<String> NOT_SUPPORTED = Set.of(
            "storage_uri",
            "file_format",
            "table_format",
            "privacy_policy",
            "tags",
            "data_policies",
            "library",
            "failover_reservation",
            "is_primary",
            "primary_replica");

    private final StatementAnalysis analysis;
    private final Map<String, OptionValueContext> remaining = new LinkedHashMap<>();

    Options(StatementAnalysis analysis, @Nullable OptionListContext node) {
        this(analysis, node == null ? List.of() : node.optionValues().optionValue());
    }

    Options(StatementAnalysis analysis, List<OptionValueContext> options) {
        this.analysis = analysis;
        for (OptionValueContext option : options) {
            String name = Names.fold(Syntax.name(option.identifier()));
            if (NOT_SUPPORTED.contains(name)) {
                throw Syntax.notSupported(option, "The option " + name);
            }
            if (remaining.put(name, option) != null) {
                throw Syntax.error(option, "Duplicate option specified for '" + name + "'");
            }
        }
    }

    /** The change that the whole list makes to a table's options. NULL clears an option. */
    UnaryOperator<TableOptions> forTable() {
        UnaryOperator<TableOptions> change = takeTableOptions();
        checkAllTaken();
        return change;
    }

    /** The same for a list that holds other options too. */
    UnaryOperator<TableOptions> takeTableOptions() {
        UnaryOperator<Labelling> labelling = takeLabelling();
        Optional<Literal> expiration = take("expiration_timestamp", ScalarType.TIMESTAMP);
        Optional<Literal> days = take("partition_expiration_days", ScalarType.FLOAT64);
        Optional<Literal> filter = take("require_partition_filter", ScalarType.BOOL);
        UnaryOperator<StorageSettings> storage = takeStorage(StorageOption.OF_TABLES);
        return old -> old.withLabelling(labelling.apply(old.labelling()))
                .withStorage(storage.apply(old.storage()))
                .withExpiration(
                        expiration.isPresent() ? (Instant) expiration.get().value() : old.expiration())
                .withPartitionExpiration(days.isPresent() ? duration(days.get()) : old.partitionExpiration())
                .withRequirePartitionFilter(filter.map(Literal.TRUE::equals).orElse(old.requirePartitionFilter()));
    }

    UnaryOperator<Dataset> forDataset() {
        UnaryOperator<Labelling> labelling = takeLabelling();
        Optional<String> location = takeText("location");
        Optional<Literal> tables = take("default_table_expiration_days", ScalarType.FLOAT64);
        Optional<Literal> partitions = take("default_partition_expiration_days", ScalarType.FLOAT64);
        UnaryOperator<StorageSettings> storage = takeStorage(StorageOption.OF_DATASETS);
        OptionValueContext anyCase = remaining.get("is_case_insensitive");
        if (anyCase != null
                && take("is_case_insensitive", ScalarType.BOOL)
                        .filter(Literal.TRUE::equals)
                        .isPresent()) {
            throw Syntax.notSupported(anyCase, "The option is_case_insensitive");
        }
        checkAllTaken();
        return old -> old.withLabelling(labelling.apply(old.labelling()))
                .withStorage(storage.apply(old.storage()))
                .withLocation(location.filter(name -> !name.isEmpty()).orElse(old.location()))
                .withDefaultExpirations(
                        tables.isPresent() ? duration(tables.get()) : old.defaultTableExpiration(),
                        partitions.isPresent() ? duration(partitions.get()) : old.defaultPartitionExpiration());
    }

    UnaryOperator<Column> forColumn() {
        OptionValueContext node = remaining.get("rounding_mode");
        Optional<String> rounding = takeText("rounding_mode");
        Optional<String> description = description();
        return old -> {
            Column described = old.withDescription(description.orElse(old.description()));
            return node == null
                    ? described
                    : Syntax.checked(node, () -> described.withRounding(Rounding.parse(rounding.orElse(""))));
        };
    }

    /** For a list that may hold nothing else. */
    Optional<String> description() {
        Optional<String> description = takeText("description");
        checkAllTaken();
        return description;
    }

    Optional<Literal> take(String name, Type type) {
        return takeExpression(name)
                .map(node -> analysis.constant(
                        node,
                        analysis.assigned(
                                node,
                                Namespace.EMPTY,
                                "OPTIONS",
                                type,
                                found -> "Option " + name + " value has type " + found
                                        + " which cannot be coerced to expected type " + type.sql()),
                        "OPTIONS"));
    }

    /** An array of strings, or one string. */
    List<String> takeTexts(String name) {
        return takeExpression(name).map(node -> texts(name, node)).orElse(List.of());
    }

    private List<String> texts(String name, ExpressionContext node) {
        Literal given = analysis.constant(node, "OPTIONS");
        if (given.value() instanceof String text) {
            return List.of(text);
        }
        if (given.value() instanceof List<?> items && items.stream().allMatch(String.class::isInstance)) {
            return items.stream().map(String.class::cast).toList();
        }
        throw Syntax.error(node, "Option " + name + " must be an array of strings");
    }

    /** All that is left, as text, for whoever knows those options. */
    Map<String, String> takeRest() {
        Map<String, String> texts = new LinkedHashMap<>();
        remaining.forEach((name, option) -> {
            // A format may be a bare word: format = CSV.
            if (name.equals("format")
                    && option.expression().getText().matches("\\w+")
                    && !isVariable(option.expression())) {
                texts.put(name, option.expression().getText());
                return;
            }
            Literal given = analysis.constant(option.expression(), "OPTIONS");
            if (given.value() != null && FileSource.isList(name)) {
                List<String> items = texts(name, option.expression());
                if (!items.isEmpty()) {
                    texts.put(name, FileSource.listOf(items));
                }
            } else if (given.value() instanceof List<?>) {
                throw Syntax.error(option, "Option " + name + " cannot be an array");
            } else if (given.value() != null) {
                texts.put(name, ValueText.format(given.type(), given.value()));
            }
        });
        remaining.clear();
        return texts;
    }

    private boolean isVariable(ExpressionContext node) {
        return analysis.surroundings().environment().variable(node.getText()).isPresent();
    }

    private Optional<ExpressionContext> takeExpression(String name) {
        return Optional.ofNullable(remaining.remove(name)).map(OptionValueContext::expression);
    }

    Optional<String> onlyLocation() {
        Optional<String> location = takeText("location").filter(text -> !text.isEmpty());
        checkAllTaken();
        return location;
    }

    private Optional<String> takeText(String name) {
        return take(name, ScalarType.STRING).map(text -> Objects.toString(text.value(), ""));
    }

    private UnaryOperator<StorageSettings> takeStorage(List<StorageOption> options) {
        List<UnaryOperator<StorageSettings>> changes = new ArrayList<>();
        for (StorageOption option : options) {
            OptionValueContext node = remaining.get(option.sql());
            if (node != null) {
                // BigQuery takes an interval's text too.
                boolean quoted = option.type() == ScalarType.INTERVAL
                        && analysis.constant(node.expression(), "OPTIONS").value() instanceof String;
                Literal given = take(option.sql(), quoted ? ScalarType.STRING : option.type())
                        .orElseThrow();
                String text = given.value() == null ? "" : ValueText.format(given.type(), given.value());
                changes.add(old -> Syntax.checked(node, () -> old.with(option, text)));
            }
        }
        return Alterations.inTurn(changes);
    }

    private UnaryOperator<Labelling> takeLabelling() {
        Optional<String> friendlyName = takeText("friendly_name");
        Optional<String> description = takeText("description");
        Optional<Map<String, String>> labels = take("labels", LABELS).map(Options::labels);
        return old -> new Labelling(
                friendlyName.orElse(old.friendlyName()),
                description.orElse(old.description()),
                labels.orElse(old.labels()));
    }

    private void checkAllTaken() {
        remaining.forEach((name, option) -> {
            throw Syntax.error(option, "Unknown option: " + name);
        });
    }

    private static Map<String, String> labels(Literal array) {
        Map<String, String> labels = new TreeMap<>();
        for (Object label : Values.parts(Objects.requireNonNullElse(array.value(), List.of()))) {
            if (!(label instanceof List<?> pair
                    && pair.get(0) instanceof String key
                    && pair.get(1) instanceof String value)) {
                throw CoppiceException.invalidQuery("A label's key and value cannot be NULL");
            }
            labels.put(key, value);
        }
        return labels;
    }

    private static @Nullable Duration duration(Literal given) {
        try {
            return Expirations.ofDays((Double) given.value());
        } catch (CoppiceException e) {
            throw e.inStatement();
        }
    }
}
