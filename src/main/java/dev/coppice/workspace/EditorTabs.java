package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps each user's editor tabs. The last few that were closed are kept too, so that closing one loses nothing. */
public final class EditorTabs {
    private static final int MAX_OPEN = 100;
    private static final int MAX_CLOSED = 30;
    private static final String UNTITLED = "Query ";

    private final Database database;
    private final Clock clock;
    private final SavedQueries savedQueries;

    /** What was changed while the catalog could not be written, so that the editor still runs queries. */
    private final Map<String, EditorTab> unsavedTabs = new ConcurrentHashMap<>();

    private final Map<String, EditorDefaults> unsavedDefaults = new ConcurrentHashMap<>();

    public EditorTabs(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
        this.savedQueries = new SavedQueries(database, clock);
    }

    /** Oldest first. */
    public List<EditorTab> open(String user) {
        return all(user)
                .filter(EditorTab::isOpen)
                .sorted(Comparator.comparing(EditorTab::created))
                .toList();
    }

    /** The last that was closed comes first. */
    public List<EditorTab> closed(String user) {
        return all(user)
                .filter(tab -> !tab.isOpen())
                .sorted(Comparator.comparing((EditorTab tab) -> Objects.requireNonNull(tab.closed()))
                        .reversed())
                .toList();
    }

    /** A new tab, with the settings that the user chose last. */
    public synchronized EditorTab create(String user, String sql) {
        if (open(user).size() >= MAX_OPEN) {
            throw CoppiceException.invalid("At most " + MAX_OPEN + " editors can be open. Close some first.");
        }
        return store(untitled(user, UUID.randomUUID().toString(), sql));
    }

    private EditorTab untitled(String user, String id, String sql) {
        Set<String> titles = open(user).stream().map(EditorTab::title).collect(Collectors.toSet());
        String title = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> UNTITLED + number)
                .filter(candidate -> !titles.contains(candidate))
                .findFirst()
                .orElseThrow();
        QuerySettings latest = Optional.ofNullable(unsavedDefaults.get(user))
                .or(() -> defaults().findById(user))
                .map(EditorDefaults::toSettings)
                .orElse(QuerySettings.DEFAULT);
        return new EditorTab(id, user, title, clock.instant(), sql, null, 0, latest, null, null, null, null);
    }

    /** The open tab that edits the present version of a saved query, or else a new one. */
    public synchronized EditorTab edit(String user, SavedQuery query) {
        followSavedQueries(user);
        return open(user).stream()
                .filter(tab -> EditorTab.Saved.of(query).equals(tab.saved()))
                .findFirst()
                .orElseGet(() -> store(create(user, query.sql()).savedAs(query)));
    }

    /**
     * Keeps a window's text, and gives the tab that has it. Where another window has written to the tab meanwhile, that
     * is a fork, so that both texts last.
     */
    public synchronized EditorTab write(String user, String id, WindowText text) {
        String forkId = UUID.nameUUIDFromBytes((id + text.writer()).getBytes(StandardCharsets.UTF_8))
                .toString();
        // A window learns of its fork only from an answer, which may be late or lost.
        if (find(forkId).isPresent()) {
            return write(user, forkId, text);
        }
        if (find(id).isEmpty()) {
            return fork(untitled(user, id, ""), text);
        }
        EditorTab tab = get(user, id);
        if (tab.accepts(text)) {
            return update(user, id, current -> current.edited(text));
        }
        return tab.holds(text.sql()) && Objects.equals(tab.saved(), text.saved())
                ? tab
                : fork(untitled(user, forkId, "").withSettings(tab.settings()).inSession(tab.sessionId()), text);
    }

    private EditorTab fork(EditorTab empty, WindowText text) {
        Optional<SavedQuery> query =
                Optional.ofNullable(text.saved()).flatMap(saved -> savedQueries.find(saved.query()));
        return store(query.map(found -> empty.withSaved(found.name(), text.saved()))
                .orElse(empty)
                .edited(text));
    }

    /** Brings the user's open tabs up to date with saved queries that were changed, renamed or deleted. */
    public void followSavedQueries(String user) {
        open(user).forEach(tab -> update(user, tab.id(), this::following));
    }

    private EditorTab following(EditorTab tab) {
        EditorTab.Saved saved = tab.saved();
        return saved == null
                ? tab
                : savedQueries
                        .find(saved.query())
                        .map(tab::following)
                        .orElseGet(() -> tab.withSaved(tab.title(), null));
    }

    public EditorTab get(String user, String id) {
        return find(id).filter(tab -> tab.owner().equals(user))
                .orElseThrow(
                        () -> new CoppiceException(
                                Reason.NOT_FOUND,
                                "Not found: This editor tab is another user's, or was closed long ago. Saved queries last, and can be shared."));
    }

    private Optional<EditorTab> find(String id) {
        return Optional.ofNullable(unsavedTabs.get(id)).or(() -> tabs().findById(id));
    }

    public synchronized EditorTab update(String user, String id, UnaryOperator<EditorTab> change) {
        EditorTab before = get(user, id);
        EditorTab after = change.apply(before);
        return after.equals(before) ? after : store(after);
    }

    private EditorTab store(EditorTab tab) {
        put(tabs(), unsavedTabs, tab.id(), tab);
        return tab;
    }

    public EditorTab configure(String user, String id, QuerySettings chosen) {
        put(defaults(), unsavedDefaults, user, EditorDefaults.of(user, chosen));
        return update(user, id, tab -> tab.withSettings(chosen));
    }

    public EditorTab reopen(String user, String id) {
        return update(user, id, tab -> following(tab).withClosed(null));
    }

    public synchronized void close(String user, String id) {
        update(user, id, tab -> tab.withClosed(clock.instant()));
        closed(user).stream().skip(MAX_CLOSED).forEach(tab -> database.transactDurably(() -> tabs().delete(tab)));
    }

    private Stream<EditorTab> all(String user) {
        Map<String, EditorTab> unsaved = Map.copyOf(unsavedTabs);
        return Stream.concat(
                tabs().findByOwner(user).stream().filter(tab -> !unsaved.containsKey(tab.id())),
                unsaved.values().stream().filter(tab -> tab.owner().equals(user)));
    }

    private <T> void put(Inserts<T> repository, Map<String, T> unsaved, String id, T row) {
        unsaved.put(id, row);
        database.transactOrDefer(
                List.of(row.getClass(), id), () -> repository.upsert(row), () -> unsaved.remove(id, row));
    }

    private EditorTab.Repository tabs() {
        return database.repository(EditorTab.Repository.class);
    }

    private EditorDefaults.Repository defaults() {
        return database.repository(EditorDefaults.Repository.class);
    }
}
