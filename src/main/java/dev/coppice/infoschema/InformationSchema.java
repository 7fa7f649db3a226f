package dev.coppice.infoschema;

import com.google.common.base.Suppliers;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.JobHistory;
import dev.coppice.history.StreamingHistory;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Table;
import dev.coppice.session.NameResolver;
import dev.coppice.session.Session;
import dev.coppice.session.VirtualTables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the views of INFORMATION_SCHEMA, and {@code __TABLES__}, by their names. */
public final class InformationSchema implements VirtualTables {
    private static final String NAME = "INFORMATION_SCHEMA";
    private static final String REGION = "region-";

    /** Declared at the first mention of one, so that a start does not wait for them. */
    private final Supplier<Map<String, MetadataView<?>>> views;

    /** @param more views besides BigQuery's own */
    public InformationSchema(JobHistory history, StreamingHistory streams, Supplier<List<MetadataView<?>>> more) {
        views = Suppliers.memoize(() -> Stream.of(
                        DatasetViews.all(),
                        TableViews.all(),
                        ColumnViews.all(),
                        KeyViews.all(),
                        PrivilegeViews.all(),
                        StorageViews.all(),
                        JobViews.all(history),
                        SessionViews.all(history),
                        StreamingViews.all(streams),
                        EmptyViews.all(),
                        more.get())
                .flatMap(List::stream)
                .collect(Collectors.toUnmodifiableMap(MetadataView::name, view -> view)));
    }

    @Override
    public Optional<Table> find(List<String> path, NameResolver paths, Session session) {
        int last = path.size() - 1;
        String name = path.get(last);
        if (name.equals(StorageViews.LEGACY_NAME)) {
            TableId id = paths.table(path);
            return Optional.of(StorageViews.legacyTables().over(Extent.ofDataset(id.datasetId(), session), id));
        }
        if (last == 0 || !path.get(last - 1).equalsIgnoreCase(NAME)) {
            return Optional.empty();
        }
        String exact = name.toUpperCase(Locale.ROOT);
        MetadataView<?> view = views.get().get(exact);
        if (view == null) {
            throw CoppiceException.invalidQuery(NAME + "." + name + " is not supported. The views are "
                    + String.join(", ", new TreeSet<>(views.get().keySet())));
        }
        if (!name.equals(exact) || !path.get(last - 1).equals(NAME)) {
            throw CoppiceException.invalidQuery(
                    "The names of INFORMATION_SCHEMA and of its views are case-sensitive: write " + NAME + "." + exact);
        }
        DatasetId place = placeOf(view, path.subList(0, last - 1), paths, session);
        return Optional.of(view.over(extentOf(view, place, session), place.table(NAME + "." + name)));
    }

    /** A dataset, or a region that is written as one. With neither, a regional view covers the default region. */
    private static DatasetId placeOf(
            MetadataView<?> view, List<String> qualifier, NameResolver paths, Session session) {
        boolean namesRegion = qualifier.stream().anyMatch(InformationSchema::isRegion);
        if (view.qualifier() == Qualifier.REGION
                && !namesRegion
                && (qualifier.isEmpty() || namesProject(qualifier, paths, session))) {
            ProjectId project = qualifier.isEmpty() ? paths.project() : new ProjectId(qualifier.get(0));
            return project.dataset(REGION + Names.fold(Dataset.DEFAULT_LOCATION));
        }
        return qualifier.isEmpty()
                ? paths.table(List.of(NAME + "." + view.name())).datasetId()
                : paths.dataset(qualifier);
    }

    /** Where any project ID works, a dataset's name would otherwise pass for that of an empty project. */
    private static boolean namesProject(List<String> qualifier, NameResolver paths, Session session) {
        Snapshot snapshot = session.snapshot();
        return qualifier.size() == 1
                && (!snapshot.impliesProjects()
                        || snapshot.findProject(new ProjectId(qualifier.get(0))).isPresent()
                        || !snapshot.exists(paths.dataset(qualifier)));
    }

    private static Extent extentOf(MetadataView<?> view, DatasetId place, Session session) {
        boolean isRegion = isRegion(place.dataset());
        if (view.qualifier() == (isRegion ? Qualifier.DATASET : Qualifier.REGION)) {
            throw CoppiceException.invalidQuery(NAME + "." + view.name() + " must be qualified with "
                    + (isRegion ? "a dataset, not a region" : "a region, such as `region-us`, not a dataset"));
        }
        return isRegion
                ? Extent.ofRegion(place.projectId(), place.dataset().substring(REGION.length()), session)
                : Extent.ofDataset(place, session);
    }

    private static boolean isRegion(String part) {
        return Names.fold(part).startsWith(REGION);
    }
}
