package dev.coppice.catalog.store;

import com.google.common.collect.ClassToInstanceMap;
import com.google.common.collect.MutableClassToInstanceMap;
import dev.coppice.common.id.ProjectId;
import java.sql.JDBCType;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.convert.ReadingConverter;
import org.springframework.data.convert.WritingConverter;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.convert.QueryMappingConfiguration;
import org.springframework.data.jdbc.core.convert.RelationResolver;
import org.springframework.data.jdbc.core.dialect.JdbcDialect;
import org.springframework.data.jdbc.core.dialect.JdbcH2Dialect;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.jdbc.core.mapping.JdbcValue;
import org.springframework.data.jdbc.repository.config.JdbcConfiguration;
import org.springframework.data.jdbc.repository.support.JdbcRepositoryFactory;
import org.springframework.data.repository.core.support.RepositoryComposition.RepositoryFragments;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;

/** Makes Spring Data's repositories without an application context, each one once. */
final class Repositories {
    private final JdbcAggregateTemplate template;
    private final JdbcRepositoryFactory factory;
    private final ClassToInstanceMap<Object> made = MutableClassToInstanceMap.create();

    Repositories(JdbcTemplate jdbc) {
        JdbcDialect dialect = JdbcH2Dialect.INSTANCE;
        NamedParameterJdbcTemplate named = new NamedParameterJdbcTemplate(jdbc);
        JdbcCustomConversions conversions = JdbcCustomConversions.of(
                dialect, List.of(new InstantWriter(), new InstantReader(), new ProjectWriter(), new ProjectReader()));
        JdbcMappingContext mapping = new JdbcMappingContext();
        mapping.setSimpleTypeHolder(conversions.getSimpleTypeHolder());
        // No row has rows of another table within it.
        RelationResolver noRelations = (parent, path) -> List.of();
        JdbcConverter converter = JdbcConfiguration.createConverter(mapping, named, noRelations, conversions, dialect);
        template = new JdbcAggregateTemplate(
                converter,
                JdbcConfiguration.createDataAccessStrategy(named, converter, QueryMappingConfiguration.EMPTY, dialect));
        template.setEntityLifecycleEventsEnabled(false);
        factory = new JdbcRepositoryFactory(template);
        factory.setBeanClassLoader(Repositories.class.getClassLoader());
    }

    synchronized <R> R get(Class<R> type) {
        return type.cast(made.computeIfAbsent(
                type,
                absent -> factory.getRepository(type, RepositoryFragments.just(new TemplateInserts<>(template)))));
    }

    private record TemplateInserts<T>(JdbcAggregateTemplate template) implements Inserts<T> {
        @Override
        public void insert(T row) {
            template.insert(row);
        }

        @Override
        public void upsert(T row) {
            template.upsert(row);
        }
    }

    /** Spring Data's own goes by way of local time, in which an hour of each year occurs twice. */
    @WritingConverter
    private static final class InstantWriter implements Converter<Instant, JdbcValue> {
        @Override
        public JdbcValue convert(Instant instant) {
            return JdbcValue.of(instant.atOffset(ZoneOffset.UTC), JDBCType.TIMESTAMP_WITH_TIMEZONE);
        }
    }

    @ReadingConverter
    private static final class InstantReader implements Converter<OffsetDateTime, Instant> {
        @Override
        public Instant convert(OffsetDateTime time) {
            return time.toInstant();
        }
    }

    @WritingConverter
    private static final class ProjectWriter implements Converter<ProjectId, String> {
        @Override
        public String convert(ProjectId id) {
            return id.project();
        }
    }

    @ReadingConverter
    private static final class ProjectReader implements Converter<String, ProjectId> {
        @Override
        public ProjectId convert(String id) {
            return new ProjectId(id);
        }
    }
}
