package dev.coppice.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LruCacheTest {
    @Test
    void newEntriesDisplacePopularOnes() {
        LruCache<Integer, String> cache = new LruCache<>(100);
        for (int key = 0; key < 100; key++) {
            cache.put(key, "popular", 1);
            for (int read = 0; read < 5; read++) {
                assertThat(cache.find(key)).isPresent();
            }
        }
        IntStream.range(100, 200).forEach(key -> cache.put(key, "new", 1));
        assertThat(IntStream.range(0, 200).filter(key -> cache.find(key).isPresent()))
                .containsExactlyElementsOf(IntStream.range(100, 200).boxed().toList());
    }

    @Test
    void aHeavyEntryDisplacesTheLeastRecentlyUsed() {
        LruCache<Integer, String> cache = new LruCache<>(10);
        cache.put(1, "a", 3);
        cache.put(2, "b", 3);
        assertThat(cache.put(3, "c", 3)).isEmpty();
        assertThat(cache.find(1)).contains("a");
        assertThat(cache.put(4, "d", 7)).containsExactly("b", "c");
    }

    @Test
    void whatIsReplacedOrRemovedLeavesItsRoom() {
        LruCache<Integer, String> cache = new LruCache<>(10);
        cache.put(1, "a", 5);
        cache.put(2, "b", 5);
        assertThat(cache.put(2, "c", 5)).isEmpty();
        assertThat(cache.removeIf("a"::equals)).containsExactly("a");
        assertThat(cache.put(3, "d", 5)).isEmpty();
        assertThat(cache.put(4, "e", 1)).containsExactly("c");
    }
}
