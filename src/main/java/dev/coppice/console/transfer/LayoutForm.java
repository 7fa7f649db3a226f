package dev.coppice.console.transfer;

import com.google.common.base.Enums;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Fields;
import dev.coppice.console.schema.SchemaForm;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.TableOptions;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The partitioning and clustering in the Create table dialog. A chosen field stays chosen when it is renamed. */
final class LayoutForm {
    private final NewTableForm form;
    private final boolean afresh;

    /** Null while the schema is not valid or awaits a file, during which the choices stay as they are. */
    private final @Nullable Schema schema;

    /** The keys of the fields by their names: as the choices were offered, and now. */
    private final Map<String, String> offered = new HashMap<>();

    private final Map<String, String> keys;

    /** @param afresh whether the schema has just been replaced, so that a choice which it lacks is forgotten */
    LayoutForm(NewTableForm form, SchemaForm fields, boolean afresh) {
        this.form = form;
        this.afresh = afresh;
        this.schema = fields.validSchema()
                .filter(valid -> form.isEmptyTable() || !valid.columns().isEmpty())
                .orElse(null);
        if (!form.value("offeredFields").isEmpty()) {
            JsonText.parse(form.value("offeredFields"))
                    .forEachEntry((name, key) -> offered.put(name, key.asString("")));
        }
        this.keys = schema == null ? offered : fields.keys();
    }

    public String keysJson() {
        return JsonMapper.shared().writeValueAsString(keys);
    }

    private String currentName(String chosen) {
        String key = offered.get(chosen);
        return keys.entrySet().stream()
                .filter(field -> field.getValue().equals(key))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(chosen);
    }

    public String partitioning() {
        return afresh && isLost(form.value("partitioning")) ? "none" : form.value("partitioning");
    }

    /** @param kind {@code time} or {@code range} */
    public String field(String kind) {
        return currentName(form.value(kind + "Field"));
    }

    public List<String> candidates(String kind) {
        return names(kind.equals("time") ? Layout::canPartitionByTime : ScalarType.INT64::equals, List.of(field(kind)));
    }

    /** Whether the table is to be partitioned so, by a field that has gone or no longer suits. */
    public boolean isLost(String kind) {
        return kind.equals(form.value("partitioning"))
                && !field(kind).isEmpty()
                && !candidates(kind).contains(field(kind));
    }

    public List<String> clusterable() {
        return names(Layout::canClusterBy, clustering());
    }

    public List<String> clustering() {
        return Fields.chosen(form.values().get("clustering")).stream()
                .map(this::currentName)
                .toList();
    }

    /** The chosen fields that have gone or no longer suit. */
    public List<String> lost() {
        List<String> clusterable = clusterable();
        return Stream.concat(
                        Stream.of(form.value("partitioning"))
                                .filter(this::isLost)
                                .map(this::field),
                        clustering().stream().filter(name -> !clusterable.contains(name)))
                .distinct()
                .toList();
    }

    private List<String> names(Predicate<Type> suits, List<String> chosen) {
        return schema == null
                ? Fields.chosen(chosen)
                : schema.columns().stream()
                        .filter(column -> suits.test(column.type()))
                        .map(Column::name)
                        .toList();
    }

    LayoutSpec toSpec() {
        LayoutSpec partitioned = switch (form.value("partitioning")) {
            case "ingestion" -> LayoutSpec.byTime("", granularity());
            case "time" -> LayoutSpec.byTime(partitionField("time"), granularity());
            case "range" ->
                LayoutSpec.byRange(partitionField("range"), number("start"), number("end"), number("interval"));
            default -> LayoutSpec.PLAIN;
        };
        return partitioned.clusteredBy(clustering());
    }

    TableOptions options() {
        return TableOptions.NONE.withRequirePartitionFilter(form.values().containsKey("requireFilter"));
    }

    private String partitionField(String kind) {
        if (field(kind).isEmpty()) {
            throw CoppiceException.invalid("The schema has no field of a type that this kind of partitioning can use.");
        }
        return field(kind);
    }

    private Granularity granularity() {
        return Enums.getIfPresent(Granularity.class, form.value("granularity")).or(Granularity.DAY);
    }

    private long number(String name) {
        return ValueText.parseInt64(form.value(name));
    }
}
