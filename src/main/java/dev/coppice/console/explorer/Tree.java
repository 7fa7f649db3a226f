package dev.coppice.console.explorer;

import dev.coppice.access.Access;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.TableKind;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of the catalog that the explorer shows: the open nodes' children, or whatever matches a search. */
final class Tree {
    /** How many children a node shows at first, and how many "Show more" adds. */
    private static final int BATCH = 100;

    private final Visitor visitor;
    private final State state;
    private final DatasetService datasets;
    private final TableService tables;

    /**
     * What the browser remembers, by dotted names.
     *
     * @param search folded
     * @param more names a node once for every further batch of its children
     * @param unhidden the projects whose hidden datasets the user has asked for
     */
    record State(
            String search,
            Set<String> open,
            List<String> more,
            Set<String> unhidden,
            String selected,
            Set<String> starred) {}

    /**
     * @param unlisted how many of its children wait for "Show more"
     * @param hidden how many of its datasets are left out for their names
     */
    record Node(
            ResourceId id,
            String name,
            String kind,
            String icon,
            boolean leaf,
            boolean open,
            List<Node> children,
            int unlisted,
            int hidden) {}

    Tree(Visitor visitor, State state, DatasetService datasets, TableService tables) {
        this.visitor = visitor;
        this.state = state;
        this.datasets = datasets;
        this.tables = tables;
    }

    /** The picked project comes first. */
    List<Node> roots(List<Project> projects) {
        return projects.stream()
                .sorted(Comparator.comparing(project -> !project.id().equals(visitor.chosen())))
                .flatMap(this::root)
                .toList();
    }

    List<Node> starred() {
        Access access = visitor.access();
        return state.starred.stream()
                .sorted()
                .map(DottedNames::parse)
                .filter(id -> matches(id) && access.snapshot().exists(id) && access.maySee(id))
                .map(id -> id instanceof TableId table
                        ? leaf(access.snapshot().table(table))
                        : new Node(id, ((DatasetId) id).dataset(), "Dataset", "dataset", true, false, List.of(), 0, 0))
                .toList();
    }

    /** A project that matches a search shows all its datasets, and otherwise those in which something matches. */
    private Stream<Node> root(Project project) {
        ProjectId id = project.id();
        boolean matches = matches(id) || Names.fold(project.name()).contains(state.search);
        boolean open = isSearching() || state.open.contains(id.toString());
        List<DatasetId> all = open
                ? datasets.list(visitor.user(), id).stream().map(Dataset::id).toList()
                : List.of();
        List<Node> shown = all.stream()
                .flatMap(dataset -> found(dataset).or(() -> matches ? browsed(dataset) : Optional.empty()).stream())
                .toList();
        return matches || !shown.isEmpty()
                ? Stream.of(branch(id, open, shown, matches ? all.size() - shown.size() : 0))
                : Stream.empty();
    }

    /** The dataset with the tables that a search finds in it, even if it is hidden. */
    private Optional<Node> found(DatasetId dataset) {
        if (!isSearching()) {
            return Optional.empty();
        }
        List<Node> matching = tablesOf(dataset, this::matches);
        return matching.isEmpty() && !matches(dataset)
                ? Optional.empty()
                : Optional.of(branch(dataset, true, matching, 0));
    }

    /** The dataset as the user left it. A hidden one shows while it is open, or once it is asked for. */
    private Optional<Node> browsed(DatasetId dataset) {
        boolean open = state.open.contains(dataset.toString());
        return !dataset.isHidden() || open || holdsSelected(dataset) || state.unhidden.contains(dataset.project())
                ? Optional.of(branch(dataset, open, open ? tablesOf(dataset, table -> true) : List.of(), 0))
                : Optional.empty();
    }

    private List<Node> tablesOf(DatasetId dataset, Predicate<ResourceId> wanted) {
        return tables.list(visitor.user(), dataset).stream()
                .filter(table -> wanted.test(table.id()))
                .map(Tree::leaf)
                .toList();
    }

    private static Node leaf(Table table) {
        TableKind kind = TableKind.of(table);
        return new Node(table.id(), table.id().table(), kind.label(), kind.icon(), true, false, List.of(), 0, 0);
    }

    private Node branch(ResourceId id, boolean open, List<Node> all, int hidden) {
        int limit = BATCH * (1 + Collections.frequency(state.more, id.toString()));
        List<Node> listed = IntStream.range(0, all.size())
                .filter(index -> index < limit || holdsSelected(all.get(index).id))
                .mapToObj(all::get)
                .toList();
        int unlisted = all.size() - listed.size();
        return id instanceof DatasetId dataset
                ? new Node(id, dataset.dataset(), "Dataset", "dataset", false, open, listed, unlisted, hidden)
                : new Node(id, id.toString(), "Project", "project", false, open, listed, unlisted, hidden);
    }

    private boolean holdsSelected(ResourceId id) {
        return (state.selected + ".").startsWith(id + ".");
    }

    private boolean isSearching() {
        return !state.search.isEmpty();
    }

    /** A search looks in {@code dataset.table}, and in the project's id too once it goes on past that with a dot. */
    private boolean matches(ResourceId id) {
        String project = id.projectId().project();
        String name = Names.fold(id.toString());
        boolean withProject = id instanceof ProjectId || state.search.startsWith(project + ".");
        return (withProject ? name : name.substring(project.length() + 1)).contains(state.search);
    }
}
