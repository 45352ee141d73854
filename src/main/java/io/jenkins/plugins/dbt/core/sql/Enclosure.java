package io.jenkins.plugins.dbt.core.sql;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;

/** What a script opens and has to close again. */
enum Enclosure {
    COMMENT,
    STRING,
    QUOTED_NAME,
    DOLLAR_QUOTE,
    PARENTHESIS,
    BLOCK;

    /** @param start the index in the script at which it was opened */
    BadInputException neverClosed(String script, int start) {
        long line = (script.substring(0, start) + ".").lines().count();
        return new BadInputException(
                switch (this) {
                    case COMMENT -> Texts.text("sql.unclosed.comment", line);
                    case STRING -> Texts.text("sql.unclosed.string", line);
                    case QUOTED_NAME -> Texts.text("sql.unclosed.quotedName", line);
                    case DOLLAR_QUOTE -> Texts.text("sql.unclosed.dollarQuote", line);
                    case PARENTHESIS -> Texts.text("sql.unclosed.parenthesis", line);
                    case BLOCK -> Texts.text("sql.unclosed.block", line);
                });
    }
}
