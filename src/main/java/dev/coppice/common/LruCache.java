package dev.coppice.common;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * This cache always admits the newest entry, and makes room by dropping the least recently used. It is for values that
 * cannot be made again: Caffeine's bound prefers popular entries, and may turn a new one away before its first use.
 */
public final class LruCache<K, V> {
    private record Entry<V>(V value, long weight) {}

    private final Map<K, Entry<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long maxWeight;
    private long totalWeight;

    public LruCache(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    /** Returns the values that made room for it. */
    public synchronized List<V> put(K key, V value, long weight) {
        remove(key);
        List<V> evicted = new ArrayList<>();
        totalWeight += weight;
        for (Iterator<Entry<V>> oldest = entries.values().iterator(); totalWeight > maxWeight && oldest.hasNext(); ) {
            evicted.add(leave(oldest.next()));
            oldest.remove();
        }
        entries.put(key, new Entry<>(value, weight));
        return evicted;
    }

    public synchronized Optional<V> find(K key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    public synchronized void remove(K key) {
        Optional.ofNullable(entries.remove(key)).ifPresent(this::leave);
    }

    /** Returns what it removed. */
    public synchronized List<V> removeIf(Predicate<V> test) {
        List<V> removed = new ArrayList<>();
        entries.values().removeIf(entry -> test.test(entry.value) && removed.add(leave(entry)));
        return removed;
    }

    private V leave(Entry<V> entry) {
        totalWeight -= entry.weight;
        return entry.value;
    }
}
