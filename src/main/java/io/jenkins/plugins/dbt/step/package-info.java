/**
 * dbt in jobs whose own steps decide what runs: {@code dbtRun} and {@code dbtRecord} for Pipelines and freestyle jobs,
 * the commit of such a job's run, and baselines from other jobs. Here {@code Run} is the ledger's.
 */
package io.jenkins.plugins.dbt.step;
