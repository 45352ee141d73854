package io.jenkins.plugins.dbt.core.command;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A flag with its values.
 *
 * @param flag its long name, or empty for a word that stands alone, such as the macro of {@code run-operation}
 */
public record Argument(String flag, List<String> values) implements Serializable {

    public Argument {
        values = List.copyOf(values);
    }

    public static Argument of(String flag, String... values) {
        return new Argument(flag, List.of(values));
    }

    Stream<String> words() {
        return flag.isEmpty() ? values.stream() : Stream.concat(Stream.of(flag), values.stream());
    }

    /** Checks the values, and writes them in the one form that commands are compared and shown in. */
    Argument normalized() {
        if (words().anyMatch(word -> word.indexOf('\0') >= 0)) {
            throw new BadInputException(Texts.text("command.shell.nul"));
        }
        if (Flags.MAPS.contains(flag) && !values.isEmpty()) {
            return of(flag, YamlMap.merge(flag, values));
        }
        List<String> given = values.stream().filter(value -> !value.isBlank()).toList();
        if (given.isEmpty() && (Flags.LISTS.contains(flag) || Flags.SINGLE_VALUED.contains(flag))) {
            throw new BadInputException(Texts.text("command.flag.noValue", flag));
        }
        return Flags.LISTS.contains(flag)
                ? new Argument(flag, given.stream().map(this::criteria).toList())
                : this;
    }

    /** Passes the values through the expander. Whatever it returns stays a value, and never becomes a flag. */
    Argument expand(UnaryOperator<String> expander) {
        if (Flags.MAPS.contains(flag)) {
            return of(flag, YamlMap.expand(flag, values.get(0), expander));
        }
        List<String> expanded = new ArrayList<>();
        for (String value : values) {
            String result = expander.apply(value);
            if (result.startsWith("-") && !result.equals(value)) {
                throw new BadInputException(Texts.text("command.flag.inVariable", value));
            }
            expanded.add(result);
        }
        return new Argument(flag, expanded);
    }

    /** dbt splits criteria at single spaces only. */
    private String criteria(String value) {
        String criteria = value.replaceAll("[\\s\\h\\uFEFF]+", " ").strip();
        if (criteria.startsWith("-") || criteria.contains(" -")) {
            throw new BadInputException(Texts.text("command.flag.inSelection", flag, criteria));
        }
        return criteria;
    }
}
