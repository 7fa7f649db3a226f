package dev.coppice.catalog.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.api.ErrorCode;
import org.h2.engine.DbObject;
import org.h2.engine.MetaRecord;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.mvstore.db.MVSecondaryIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.mvstore.tx.TransactionMap;
import org.h2.mvstore.tx.TransactionStore;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.Column;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The checksum of a database is the exclusive or of its rows' hashes, so a commit pays only for the rows that it changes.
 * They are read below SQL, and so no table or statement has to know.
 */
final class Checksums {
    private static final String TABLE = "table.";

    /** H2's own table, which has the SQL that defines the others. */
    private static final String DEFINITIONS = "table.0";

    /** The rest H2 changes by itself: sequences, and tables, whose text has its statistics. */
    private static final Set<Integer> FIXED_DEFINITIONS = Set.of(DbObject.INDEX, DbObject.CONSTRAINT);

    private record Place(String table, long key) {}

    private final SessionLocal session;
    private final Set<String> disordered = new HashSet<>();

    Checksums(SessionLocal session) {
        this.session = session;
    }

    /** What the session's open transaction does to the checksum. */
    long ofChanges() {
        Map<Place, Long> before = new HashMap<>();
        // The newest change comes first, so what stays is each row as it was before them all.
        for (Iterator<TransactionStore.Change> all = session.getTransaction().getChanges(0); all.hasNext(); ) {
            TransactionStore.Change change = all.next();
            if (change.mapName.startsWith(TABLE)) {
                Place place = new Place(change.mapName, (Long) change.key);
                before.put(place, hash(place, (SearchRow) change.value));
            }
        }
        long checksum = 0;
        for (Map.Entry<Place, Long> row : before.entrySet()) {
            Place place = row.getKey();
            checksum ^= row.getValue() ^ hash(place, rowsOf(place.table).getImmediate(place.key));
        }
        return checksum;
    }

    /** Reads all the tables but one, and their indexes. */
    long ofAllBut(String excepted) {
        long checksum = ofRows(DEFINITIONS, List.of());
        for (var table : session.getDatabase().getMainSchema().getAllTablesAndViews(null)) {
            if (table instanceof MVTable stored && !table.getName().equals(excepted)) {
                checksum ^= hash(stored) ^ ofRows(stored.getMapName(), stored.getIndexes());
            }
        }
        return checksum;
    }

    /** Whether, in all that was read, each row can be found by its key, and each index has just its table's rows. */
    boolean indexesAgree() {
        return disordered.isEmpty();
    }

    /** Empties each table whose indexes do not agree, and adds its rows again. Of two with one key, the first stays. */
    void rebuildIndexes() {
        ofAllBut(CatalogDigest.TABLE);
        for (var table : session.getDatabase().getMainSchema().getAllTablesAndViews(null)) {
            if (table instanceof MVTable stored && disordered.remove(stored.getMapName())) {
                List<Row> rows = new ArrayList<>();
                for (Cursor all = stored.getScanIndex(session).find(session, null, null, false); all.next(); ) {
                    rows.add(all.get());
                }
                stored.truncate(session);
                rows.forEach(row -> add(row, stored));
            }
        }
    }

    private void add(Row row, MVTable table) {
        try {
            table.addRow(session, row);
        } catch (DbException e) {
            if (e.getErrorCode() != ErrorCode.DUPLICATE_KEY_1) {
                throw e;
            }
            LoggerFactory.getLogger(Checksums.class)
                    .warn("A row of {} had another's key, and is left out.", table.getName());
        }
    }

    private long ofRows(String table, List<Index> indexes) {
        List<MVSecondaryIndex> secondary = Lists.newArrayList(Iterables.filter(indexes, MVSecondaryIndex.class));
        TransactionMap<Long, SearchRow> rows = rowsOf(table);
        long checksum = 0;
        long indexed = 0;
        long count = 0;
        boolean indexesAgree = true;
        for (Map.Entry<Long, SearchRow> row : rows.entrySet()) {
            checksum ^= hash(new Place(table, row.getKey()), row.getValue());
            for (Index index : secondary) {
                indexed ^= hash(index, row.getKey(), row.getValue());
            }
            indexesAgree &= rows.containsKey(row.getKey());
            count++;
        }
        for (MVSecondaryIndex index : secondary) {
            TransactionMap<SearchRow, Value> entries = session.getTransaction().openMapX(index.getMVMap());
            for (Iterator<SearchRow> keys = entries.keyIterator(null); keys.hasNext(); ) {
                SearchRow entry = keys.next();
                indexed ^= hash(index, entry.getKey(), entry);
                indexesAgree &= entries.containsKey(entry);
            }
        }
        if (!indexesAgree || indexed != 0 || count != rows.sizeAsLong()) {
            disordered.add(table);
        }
        return checksum;
    }

    private TransactionMap<Long, SearchRow> rowsOf(String table) {
        return session.getTransaction().openMap(table);
    }

    private static long hash(Place place, @Nullable SearchRow row) {
        if (row == null
                || (place.table.equals(DEFINITIONS)
                        && !FIXED_DEFINITIONS.contains(new MetaRecord(row).getObjectType()))) {
            return 0;
        }
        Hasher hasher =
                Hashing.murmur3_128().newHasher().putUnencodedChars(place.table).putLong(place.key);
        for (int column = 0; column < row.getColumnCount(); column++) {
            put(row.getValue(column), hasher);
        }
        return hasher.hash().asLong();
    }

    private static long hash(MVTable table) {
        Hasher hasher = Hashing.murmur3_128().newHasher().putUnencodedChars(table.getName());
        for (Column column : table.getColumns()) {
            hasher.putUnencodedChars(column.getName())
                    .putUnencodedChars(column.getType().getTraceSQL());
        }
        return hasher.hash().asLong();
    }

    private static long hash(Index index, long key, SearchRow row) {
        Hasher hasher = Hashing.murmur3_128().newHasher().putInt(index.getId()).putLong(key);
        for (Column column : index.getColumns()) {
            put(row.getValue(column.getColumnId()), hasher);
        }
        return hasher.hash().asLong();
    }

    private static void put(Value value, Hasher hasher) {
        if (value == ValueNull.INSTANCE) {
            hasher.putInt(-1);
        } else {
            byte[] text = value.getString().getBytes(StandardCharsets.UTF_8);
            // One bit can turn a value into another type's with the same text.
            hasher.putInt(value.getValueType()).putInt(text.length).putBytes(text);
        }
    }
}
