/** What a job, a run and an invocation are. These are values: the ledger stores them, and the engine changes them. */
package io.jenkins.plugins.dbt.core.run;
