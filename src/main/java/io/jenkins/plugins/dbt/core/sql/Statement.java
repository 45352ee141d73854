package io.jenkins.plugins.dbt.core.sql;

import io.jenkins.plugins.dbt.core.Texts;
import java.util.List;

/**
 * One statement of a script.
 *
 * @param text as written, from its first word to its last, and so without the semicolon
 * @param title its first few words, which hold no string
 */
public record Statement(String text, String title, Effect effect) {
    private static final int TITLE_WORDS = 8;
    private static final int TITLE_CHARS = 80;

    /** What a statement means for those after it, as far as its words tell. */
    public enum Effect {
        /** Whatever it leaves is in the warehouse. */
        PLAIN,
        BEGINS_TRANSACTION,
        ENDS_TRANSACTION,
        /** It sets up the session, and would do the same in another. */
        SETTING,
        /** It leaves something that goes with the session and cannot just be made again, such as a temporary table. */
        SESSION_DATA
    }

    static Statement of(String script, List<Token> tokens) {
        int start = tokens.get(0).start();
        String text = script.substring(start, tokens.get(tokens.size() - 1).end());
        return new Statement(text, title(tokens), effect(tokens));
    }

    private static String title(List<Token> tokens) {
        StringBuilder title = new StringBuilder();
        int words = 0;
        int end = -1;
        for (Token token : tokens) {
            boolean apart = token.start() != end;
            boolean name = token.kind() != Token.Kind.STRING && token.kind() != Token.Kind.SIGN || token.is(".");
            boolean body = words > 0 && token.is("as", "select", "set", "values", "where", "using", "with");
            if (!name
                    || body
                    || apart && ++words > TITLE_WORDS
                    || title.length() + token.text().length() > TITLE_CHARS) {
                break;
            }
            title.append(apart ? " " : "").append(token.text().replaceAll("\\s", " "));
            end = token.end();
        }
        return title.isEmpty() ? Texts.text("sql.untitled") : title.toString().strip();
    }

    private static Effect effect(List<Token> tokens) {
        Token first = tokens.get(0);
        boolean bare = tokens.size() == 1;
        Token second = tokens.get(bare ? 0 : 1);
        boolean transaction = bare || second.is("transaction", "tran", "work");
        if (first.is("begin") && (transaction || second.is("isolation", "read", "name"))
                || first.is("start") && second.is("transaction")) {
            return Effect.BEGINS_TRANSACTION;
        }
        if (first.is("commit", "rollback", "abort") || first.is("end") && transaction) {
            boolean goesOn = has(tokens, "to") || has(tokens, "chain") && !has(tokens, "no");
            return goesOn ? Effect.PLAIN : Effect.ENDS_TRANSACTION;
        }
        if (first.is("set", "reset", "use", "pragma", "load", "attach", "detach") && !second.is("data")
                || first.is("alter") && second.is("session")) {
            // A call or a query may give another value the next time.
            return has(tokens, "(") && !first.is("attach") ? Effect.SESSION_DATA : Effect.SETTING;
        }
        return first.is("declare", "prepare", "cache") || has(tokens, "set_config") || makesTemporary(tokens)
                ? Effect.SESSION_DATA
                : Effect.PLAIN;
    }

    private static boolean makesTemporary(List<Token> tokens) {
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).is("temp", "temporary", "volatile", "pg_temp", "#")
                    && tokens.get(i - 1).is("create", "replace", "local", "global", "into", "table", "view")) {
                return true;
            }
        }
        return false;
    }

    private static boolean has(List<Token> tokens, String word) {
        return tokens.stream().anyMatch(token -> token.is(word));
    }
}
