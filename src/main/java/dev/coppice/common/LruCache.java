package dev.coppice.common;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.Weigher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * This cache always admits the newest entry, and makes room by dropping the least recently used. It is for values that
 * cannot be made again: Caffeine's own bound prefers popular entries, and may turn a new one away before its first use.
 */
public final class LruCache<K, V> {
    private final Cache<K, V> cache;
    private final long maxWeight;

    public LruCache(long maxSize) {
        this(Caffeine.newBuilder(), maxSize, Weigher.singletonWeigher());
    }

    public LruCache(Caffeine<? super K, ? super V> settings, long maxWeight, Weigher<K, V> weigher) {
        this.maxWeight = maxWeight;
        // These two bounds are never reached. They make Caffeine keep the order of use and the total weight.
        this.cache = settings.executor(Runnable::run)
                .expireAfterAccess(Duration.ofDays(36_500))
                .maximumWeight(Long.MAX_VALUE)
                .<K, V>weigher(weigher)
                .build();
    }

    /** Returns the keys that made room for it. */
    public synchronized List<K> put(K key, V value) {
        cache.put(key, value);
        Policy<K, V> policy = cache.policy();
        List<K> evicted = new ArrayList<>();
        while (policy.eviction().orElseThrow().weightedSize().orElseThrow() > maxWeight) {
            Set<K> oldest = policy.expireAfterAccess().orElseThrow().oldest(1).keySet();
            cache.invalidateAll(oldest);
            evicted.addAll(oldest);
        }
        return evicted;
    }

    public Optional<V> find(K key) {
        return Optional.ofNullable(cache.getIfPresent(key));
    }

    public void remove(K key) {
        cache.invalidate(key);
    }

    public void removeIf(Predicate<V> test) {
        cache.asMap().values().removeIf(test);
    }

    /** Drops what has expired. */
    public void cleanUp() {
        cache.cleanUp();
    }
}
