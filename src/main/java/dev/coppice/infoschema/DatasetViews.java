package dev.coppice.infoschema;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.statement.ObjectKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of datasets and of their routines. */
final class DatasetViews {
    private record DatasetOption(DatasetId dataset, Option option) {}

    private record RoutineOption(RoutineId routine, Option option) {}

    /** A function's result is its parameter 0, and has no name. */
    private record Parameter(
            RoutineId routine,
            int place,
            @Nullable String name,
            Routine.@Nullable Mode mode,
            @Nullable String type) {}

    private DatasetViews() {}

    static List<MetadataView<?>> all() {
        return List.of(
                new MetadataView<>("SCHEMATA", Qualifier.REGION, Extent::describedDatasets)
                        .text("catalog_name", dataset -> dataset.id().project())
                        .text("schema_name", dataset -> dataset.id().dataset())
                        .nulls("schema_owner")
                        .timestamp("creation_time", Dataset::created)
                        .timestamp("last_modified_time", Dataset::modified)
                        .text("location", Dataset::location)
                        .text("ddl", Ddl::of)
                        .absent("default_collation_name STRING, sync_status JSON"),
                new MetadataView<>("SCHEMATA_OPTIONS", Qualifier.REGION, DatasetViews::options)
                        .text("catalog_name", row -> row.dataset.project())
                        .text("schema_name", row -> row.dataset.dataset())
                        .option(DatasetOption::option),
                new MetadataView<>("ROUTINES", Qualifier.EITHER, Extent::routines)
                        .names("specific", Routine::id)
                        .names("routine", Routine::id)
                        .text("routine_type", routine -> ObjectKind.of(routine).sql())
                        .text("data_type", Ddl::returnType)
                        .text("routine_body", routine -> "SQL")
                        .text("routine_definition", Routine::body)
                        .nulls("external_language", "is_deterministic", "security_type")
                        .timestamp("created", Routine::created)
                        .timestamp("last_altered", Routine::modified)
                        .text("ddl", Ddl::of)
                        .nulls("connection"),
                new MetadataView<>("ROUTINE_OPTIONS", Qualifier.EITHER, DatasetViews::routineOptions)
                        .names("specific", RoutineOption::routine)
                        .option(RoutineOption::option),
                new MetadataView<>(
                                "PARAMETERS",
                                Qualifier.EITHER,
                                extent -> extent.routines().flatMap(DatasetViews::parameters))
                        .names("specific", Parameter::routine)
                        .integer("ordinal_position", Parameter::place)
                        .text("parameter_mode", Parameter::mode)
                        .flag("is_result", row -> row.place == 0)
                        .text("parameter_name", Parameter::name)
                        .text("data_type", Parameter::type)
                        .nulls("parameter_default", "is_aggregate"));
    }

    private static Stream<DatasetOption> options(Extent extent) {
        return extent.describedDatasets()
                .flatMap(dataset -> Option.of(dataset).stream().map(option -> new DatasetOption(dataset.id(), option)));
    }

    private static Stream<RoutineOption> routineOptions(Extent extent) {
        return extent.routines()
                .flatMap(routine -> Option.ofDescription(routine.description()).stream()
                        .map(option -> new RoutineOption(routine.id(), option)));
    }

    private static Stream<Parameter> parameters(Routine routine) {
        return IntStream.rangeClosed(
                        routine.returnType() == null ? 1 : 0,
                        routine.parameters().size())
                .mapToObj(place -> {
                    if (place == 0) {
                        return new Parameter(routine.id(), 0, null, null, Ddl.returnType(routine));
                    }
                    Routine.Parameter parameter = routine.parameters().get(place - 1);
                    return new Parameter(
                            routine.id(),
                            place,
                            parameter.name(),
                            routine.kind() == Routine.Kind.PROCEDURE ? parameter.mode() : null,
                            Ddl.type(parameter));
                });
    }
}
