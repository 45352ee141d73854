package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** The current row of a query, read into the types that {@link Columns} writes. */
final class Row {
    private final ResultSet results;

    Row(ResultSet results) {
        this.results = results;
    }

    long firstNumber() throws SQLException {
        return results.getLong(1);
    }

    long number(String column) throws SQLException {
        return results.getLong(column);
    }

    int integer(String column) throws SQLException {
        return results.getInt(column);
    }

    boolean flag(String column) throws SQLException {
        return results.getBoolean(column);
    }

    /** Null where the column is. */
    String text(String column) throws SQLException {
        return results.getString(column);
    }

    /** Null where the column is. */
    byte[] bytes(String column) throws SQLException {
        return results.getBytes(column);
    }

    Instant instant(String column) throws SQLException {
        return Instant.ofEpochMilli(number(column));
    }

    <E extends Enum<E> & Worded> E choice(String column, Class<E> type) throws SQLException {
        return Worded.parse(type, text(column), column);
    }

    @CheckForNull
    Long numberOrNull(String column) throws SQLException {
        long value = number(column);
        return value == 0 && results.wasNull() ? null : value;
    }

    @CheckForNull
    Integer integerOrNull(String column) throws SQLException {
        Long value = numberOrNull(column);
        return value == null ? null : Math.toIntExact(value);
    }

    @CheckForNull
    Instant instantOrNull(String column) throws SQLException {
        Long value = numberOrNull(column);
        return value == null ? null : Instant.ofEpochMilli(value);
    }

    <T> Optional<T> json(String column, TypeReference<T> type) throws SQLException {
        String text = text(column);
        try {
            return text == null ? Optional.empty() : Optional.of(Json.MAPPER.readValue(text, type));
        } catch (JsonProcessingException e) {
            throw new LedgerException(Texts.text("ledger.value.damagedInColumn", column, e.getMessage()), e);
        }
    }
}
