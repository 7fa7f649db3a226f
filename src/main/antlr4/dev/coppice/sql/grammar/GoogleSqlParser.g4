parser grammar GoogleSqlParser;

options { tokenVocab = GoogleSqlLexer; }

import Queries, Expressions;

script: query ';'? EOF;

statementKeyword: BEGIN;
