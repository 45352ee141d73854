package io.jenkins.plugins.dbt.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** An enum that people, the API and the ledger know by one word: {@code CATCH_UP} is {@code catch-up}. */
public interface Worded {
    String name();

    @JsonValue
    default String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /**
     * Finds the choice that a word names.
     *
     * @param what how to call the setting when the word is refused
     */
    static <E extends Enum<E> & Worded> E parse(Class<E> type, String word, String what) {
        E[] choices = type.getEnumConstants();
        for (E choice : choices) {
            if (choice.word().equals(word)) {
                return choice;
            }
        }
        String words = Arrays.stream(choices).map(choice -> choice.word()).collect(Collectors.joining(", "));
        throw new BadInputException(Texts.text("core.notAChoice", what, word, words));
    }
}
